#pragma once

#include <cuda_runtime_api.h>

#include "core/device/element_fill.h"
#include "kernels/fill.h"

namespace syncscope {

/// Words `first` onward of a built-in workload's array.
void launch_fill(void* memory, const Fill& fill, std::uint64_t first, std::uint64_t count,
                 cudaStream_t stream);

/// A buffer of a user's kernel.
void launch_element_fill(void* memory, const ElementFill& fill, const FillExtent& extent,
                         cudaStream_t stream);

/// Adds how `count` elements differ from a fill to `changes`, which is on the device.
void launch_element_survey(const void* memory, const ElementFill& fill, std::uint64_t count,
                           Changes* changes, cudaStream_t stream);

}  // namespace syncscope
