#include "kernels/cuda/gpu_survey.h"

#include <fmt/format.h>

#include <array>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "kernels/cuda/blas.h"
#include "kernels/cuda/nvml.h"

namespace syncscope {
namespace {

std::string cuda_version(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int driver_cuda_version() {
  int version = 0;
  static_cast<void>(cudaDriverGetVersion(&version));
  return version;
}

std::string explain_no_gpu(cudaError_t error) {
  // The runtime reports a missing driver as an old one; only the version tells them apart.
  const int driver = driver_cuda_version();
  if (driver == 0) {
    return "No NVIDIA driver was found. To measure a GPU, install NVIDIA's driver; in a container, "
           "pass the GPU through (docker run --gpus all).";
  }
  if (error == cudaErrorInsufficientDriver) {
    return fmt::format(
        "The NVIDIA driver is too old: it supports CUDA {}, and this SyncScope was built with CUDA "
        "{}. Update the driver, or build with an older toolkit.",
        cuda_version(driver), cuda_version(CUDART_VERSION));
  }
  if (error == cudaErrorNoDevice || error == cudaSuccess) {
    return "The NVIDIA driver sees no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES.";
  }
  return fmt::format(
      "CUDA could not start ({}: {}). Check nvidia-smi; after a driver update, reboot.",
      cudaGetErrorName(error), cudaGetErrorString(error));
}

/// CUDA does not report it. An architecture that is not listed gets no FP32 peak.
int fp32_lanes_per_sm(int major, int minor) {
  if (major == 7 || (major == 8 && minor == 0)) return 64;
  return major >= 8 && major <= 12 ? 128 : 0;
}

DeviceInfo describe_gpu(int gpu, int gpu_count) {
  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, gpu), "cudaGetDeviceProperties");
  const double sm_hertz = gpu_attribute(gpu, cudaDevAttrClockRate) * 1e3;
  const double memory_hertz = gpu_attribute(gpu, cudaDevAttrMemoryClockRate) * 1e3;
  DeviceInfo info{.id = fmt::format("cuda:{}", gpu),
                  .name = card.name,
                  .is_gpu = true,
                  .memory = {card.totalGlobalMem},
                  .cache = {static_cast<Size>(card.l2CacheSize)},
                  .gpu_count = gpu_count,
                  .has_watchdog = gpu_attribute(gpu, cudaDevAttrKernelExecTimeout) != 0,
                  .architecture = fmt::format("sm_{}{}", card.major, card.minor),
                  .multiprocessors = card.multiProcessorCount};
  // An integrated GPU's peak does not follow from the clock and the bus that it reports.
  if (const double peak = 2 * memory_hertz * card.memoryBusWidth / 8; peak > 0 && !card.integrated)
    info.dram_peak = peak;
  if (const int lanes = fp32_lanes_per_sm(card.major, card.minor); lanes > 0) {
    info.fp32_peak = 2 * sm_hertz * lanes * card.multiProcessorCount;
  }
  info.properties = {
      {"Compute capability", fmt::format("{}.{}", card.major, card.minor)},
      {"Multiprocessors", std::to_string(card.multiProcessorCount)},
      {"Highest SM clock", fmt::format("{:.0f} MHz", sm_hertz / 1e6)},
      {"Memory",
       fmt::format("{}, {}-bit at {:.0f} MHz, ECC {}", format_bytes(info.memory),
                   card.memoryBusWidth, memory_hertz / 1e6, card.ECCEnabled ? "on" : "off")},
      {"L2 cache", format_bytes(info.cache)},
      {"Copy engines", std::to_string(card.asyncEngineCount)},
      {"Kernel watchdog", info.has_watchdog ? "on" : "off"},
      {"PCI address", pci_bus_id(gpu)},
      {"Driver",
       join({NvmlDevice::driver_version(), "for CUDA", cuda_version(driver_cuda_version())}, " ")},
      {"CUDA runtime", cuda_version(CUDART_VERSION)},
      {"cuBLAS", Blas::version()}};
  return info;
}

}  // namespace

int gpu_attribute(int gpu, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, gpu), "cudaDeviceGetAttribute");
  return value;
}

std::string pci_bus_id(int gpu) {
  std::array<char, 32> text{};
  check(cudaDeviceGetPCIBusId(text.data(), text.size(), gpu), "cudaDeviceGetPCIBusId");
  return lower_case(text.data());
}

Survey survey_gpus() {
  Survey survey;
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error != cudaSuccess || count == 0) return {.notice = explain_no_gpu(error)};
  for (int gpu = 0; gpu < count; ++gpu) {
    try {
      survey.devices.push_back(describe_gpu(gpu, count));
    } catch (const PointError& failure) {
      survey.notice = fmt::format("cuda:{} does not answer: {}.", gpu, failure.what());
    }
  }
  return survey;
}

}  // namespace syncscope
