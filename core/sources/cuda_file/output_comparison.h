#pragma once

#include <optional>
#include <stop_token>

#include "core/sources/cuda_file/guarded_buffer.h"

namespace syncscope {

/// The difference that rounding in another order explains, as a share of a value.
double usual_tolerance(Scalar scalar);

struct OutputComparison {
  std::string reference;  ///< The name of the kernel that is taken to be right.
  std::optional<double> tolerance;
  std::stop_token stop;

  /// Compares as far as the shorter buffer goes. A real's difference counts against its own size
  /// or that of its neighbours, whichever is larger, and integers must be equal. Gives the largest
  /// difference, or throws `wrong-result`.
  double compare(const GuardedBuffer& actual, const GuardedBuffer& expected, Stream& stream) const;
};

}  // namespace syncscope
