#pragma once

#include <cuda_runtime_api.h>

#include "core/device/element_fill.h"

namespace syncscope {

void launch_element_fill(void* memory, const ElementFill& fill, const FillExtent& extent,
                         cudaStream_t stream);

}  // namespace syncscope
