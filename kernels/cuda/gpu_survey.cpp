#include "kernels/cuda/gpu_survey.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <mutex>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/words.h"
#include "kernels/host/gpu_card.h"
#include "kernels/host/nvml.h"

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

cudaDeviceProp properties_of(int gpu) {
  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, gpu), "cudaGetDeviceProperties");
  return card;
}

DeviceInfo describe_gpu(int gpu, int gpu_count) {
  const cudaDeviceProp card = properties_of(gpu);
  DeviceInfo info =
      describe_card({.name = card.name,
                     .major = card.major,
                     .minor = card.minor,
                     .multiprocessors = card.multiProcessorCount,
                     .sm_mhz = gpu_attribute(gpu, cudaDevAttrClockRate) / 1e3,
                     .memory_mhz = gpu_attribute(gpu, cudaDevAttrMemoryClockRate) / 1e3,
                     .bus_bits = card.memoryBusWidth,
                     .memory = {card.totalGlobalMem},
                     .cache = {static_cast<Size>(card.l2CacheSize)},
                     .copy_engines = card.asyncEngineCount,
                     .has_ecc = card.ECCEnabled != 0,
                     .has_watchdog = gpu_attribute(gpu, cudaDevAttrKernelExecTimeout) != 0,
                     .is_integrated = card.integrated != 0});
  info.id = fmt::format("cuda:{}", gpu);
  info.gpu_count = gpu_count;
  info.properties.insert(info.properties.end(),
                         {{"PCI address", pci_bus_id(gpu)},
                          {"Driver", join({Nvml::of_system().driver_version(), "for CUDA",
                                           cuda_version(driver_cuda_version())},
                                          " ")},
                          {"CUDA runtime", cuda_version(CUDART_VERSION)}});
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

std::string gpu_uuid(int gpu) {
  std::string text;
  const cudaUUID_t uuid = properties_of(gpu).uuid;
  for (const char byte : uuid.bytes)
    text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  for (const std::size_t place : {20U, 16U, 12U, 8U}) text.insert(place, "-");
  return text;
}

namespace {

struct WatchedGpu {
  std::string address;
  std::string uuid;
  NvmlDevice card;
};

const std::vector<WatchedGpu>& watched_gpus() {
  static const std::vector<WatchedGpu> gpus = [] {
    std::vector<WatchedGpu> found;
    for (const DeviceInfo& device : survey_gpus().devices) {
      const std::string address = pci_bus_id(ordinal_of(device));
      const std::string uuid = gpu_uuid(ordinal_of(device));
      found.push_back({address, uuid, {Nvml::of_system(), address, uuid}});
    }
    return found;
  }();
  return gpus;
}

}  // namespace

std::map<std::string, double> read_gpu_clocks() {
  std::map<std::string, double> clocks;
  for (const WatchedGpu& gpu : watched_gpus()) {
    if (const auto mhz = gpu.card.sm_mhz()) clocks[gpu.address] = *mhz;
  }
  return clocks;
}

std::vector<GpuUse> read_use_of_gpus() {
  std::vector<GpuUse> uses;
  for (const WatchedGpu& gpu : watched_gpus()) {
    if (const auto busy = gpu.card.busy_share())
      uses.push_back({replaced_everywhere(gpu.uuid, "-", ""), gpu.card.compute_processes(), *busy});
  }
  return uses;
}

Survey survey_gpus() {
  Survey survey;
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error != cudaSuccess || count == 0) return {.notice = explain_no_gpu(error)};
  for (int gpu = 0; gpu < count; ++gpu) {
    try {
      // A card does not change, and asking for its clocks takes milliseconds.
      static std::mutex mutex;
      static std::map<int, DeviceInfo> known;
      const std::lock_guard lock(mutex);
      if (!known.contains(gpu)) known.emplace(gpu, describe_gpu(gpu, count));
      survey.devices.push_back(known.at(gpu));
    } catch (const PointError& failure) {
      survey.notice = fmt::format("cuda:{} does not answer: {}.", gpu, failure.what());
    }
  }
  return survey;
}

}  // namespace syncscope
