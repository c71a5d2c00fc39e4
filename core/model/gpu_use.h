#pragma once

#include <string>

namespace syncscope {

/// How a GPU is used by all processes together.
struct GpuUse {
  std::string uuid;   ///< In hex digits.
  int processes = 0;  ///< Those with a context.
  double busy = 0;    ///< The share of the last period, of up to a second, in which kernels ran.
};

}  // namespace syncscope
