#pragma once

#include <string>

#include "kernels/cuda/driver_calls.h"
#include "kernels/cuda/launch.h"

namespace syncscope {

/// The driver and the runtime number their errors alike.
inline void check_driver(CUresult result, const std::string& call) {
  check(static_cast<cudaError_t>(result), call.c_str());
}

}  // namespace syncscope
