#pragma once

#include <span>

#include "core/model/point.h"

namespace syncscope {

struct Ratio {
  double value = 1;
  std::optional<double> low;  ///< With `high`, bounds it at 95%.
  std::optional<double> high;
};

/// Of two medians that were measured apart. None unless `under` is positive.
std::optional<Ratio> ratio_of(const Summary& over, const Summary& under);

/// Of two series that were measured side by side, in six rounds or more. Its bounds come from the
/// order of the rounds' own ratios, so whatever moves both series alike cancels.
std::optional<Ratio> ratio_in_rounds(std::span<const Duration> over,
                                     std::span<const Duration> under);

}  // namespace syncscope
