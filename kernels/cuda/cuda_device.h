#pragma once

#include <memory>

#include "core/device/device.h"

namespace syncscope {

/// Makes the GPU current on the calling thread. Throws PointError.
std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info);

}  // namespace syncscope
