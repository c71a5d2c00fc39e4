// The audit asks a library named libcuda for these.

#include <cuda.h>

#include <string_view>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): these are NVIDIA's functions.
CUresult cuDeviceGetName(char* name, int length, CUdevice) {
  std::string_view("Simulated GPU").copy(name, static_cast<std::size_t>(length));
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE ? 40 << 20 : 0;
  return CUDA_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
