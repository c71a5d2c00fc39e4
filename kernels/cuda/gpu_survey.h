#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <string>

#include "core/model/device_info.h"
#include "core/model/gpu_use.h"

namespace syncscope {

/// The GPUs that CUDA can use, or the reason why there is none.
Survey survey_gpus();
/// See Backend::read_clocks.
std::map<std::string, double> read_gpu_clocks();
/// See Backend::read_gpu_use.
std::vector<GpuUse> read_use_of_gpus();

inline int ordinal_of(const DeviceInfo& gpu) {
  return std::stoi(gpu.id.substr(gpu.id.find(':') + 1));
}
int gpu_attribute(int gpu, cudaDeviceAttr which);
std::string pci_bus_id(int gpu);
std::string gpu_uuid(int gpu);

}  // namespace syncscope
