#pragma once

#include <memory>
#include <string>

#include "core/device/loaded_kernel.h"

namespace syncscope {

/// Loads a cubin into the current GPU, which is `gpu`. Throws PointError.
std::unique_ptr<LoadedKernel> load_cuda_kernel(const std::string& cubin, const std::string& symbol,
                                               int gpu);

}  // namespace syncscope
