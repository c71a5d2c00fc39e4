#pragma once

#include <optional>
#include <stop_token>

#include "core/sources/cuda_file/guarded_buffer.h"

namespace syncscope {

struct OutputComparison {
  std::string reference;  ///< The name of the kernel that is taken to be right.
  std::optional<double> tolerance;
  std::stop_token stop;

  /// Compares as far as the shorter buffer goes. Gives the largest
  /// difference, or throws `wrong-result`.
  double compare(const GuardedBuffer& actual, const GuardedBuffer& expected, Stream& stream) const;
};

}  // namespace syncscope
