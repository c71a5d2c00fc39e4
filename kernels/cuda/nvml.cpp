#include "kernels/cuda/nvml.h"

#include <array>

#include "core/os/shared_library.h"

namespace syncscope {
namespace {

// Not every toolkit has nvml.h, so the few constants that we need are restated here.
constexpr int kNvmlSuccess = 0;
constexpr int kNvmlBufferTooSmall = 7;
constexpr int kNvmlSmClock = 1;
constexpr int kNvmlMemoryClock = 2;
constexpr int kNvmlDieSensor = 0;

struct ClockLimit {
  unsigned long long bits;
  const char* name;
};
// Idling and clocks that the user has set are not throttling.
constexpr std::array<ClockLimit, 4> kClockLimits{{{0x4, "the power cap"},
                                                  {0x8, "a hardware slowdown"},
                                                  {0x60, "temperature"},
                                                  {0x80, "the power supply's brake"}}};

/// Calls a function of NVML, starting the library first. A missing one fails like any other.
template <class... Arguments>
int call_nvml(const char* name, Arguments... arguments) {
  static const SharedLibrary library{"libnvidia-ml.so.1"};
  static const bool started = [] {
    auto* const start = library.find<int()>("nvmlInit_v2");
    return start && start() == kNvmlSuccess;
  }();
  auto* const function = started ? library.find<int(Arguments...)>(name) : nullptr;
  return function ? function(arguments...) : -1;
}

}  // namespace

template <class Value, class... Keys>
std::optional<Value> NvmlDevice::read(const char* function, Keys... keys) const {
  Value value{};
  if (!handle_ || call_nvml(function, handle_, keys..., &value) != kNvmlSuccess) return {};
  return value;
}

NvmlDevice::NvmlDevice(const std::string& pci_bus_id) {
  if (call_nvml("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id.c_str(), &handle_) != kNvmlSuccess) {
    handle_ = nullptr;
  }
}

std::string NvmlDevice::driver_version() {
  std::array<char, 96> text{};
  call_nvml("nvmlSystemGetDriverVersion", text.data(), static_cast<unsigned>(text.size()));
  return text.data();
}

std::optional<Sensors> NvmlDevice::sensors() const {
  if (!handle_) return std::nullopt;
  Sensors sensors{.sm_mhz = read<unsigned>("nvmlDeviceGetClockInfo", kNvmlSmClock),
                  .memory_mhz = read<unsigned>("nvmlDeviceGetClockInfo", kNvmlMemoryClock),
                  .celsius = read<unsigned>("nvmlDeviceGetTemperature", kNvmlDieSensor)};
  if (const auto milliwatts = read<unsigned>("nvmlDeviceGetPowerUsage")) {
    sensors.watts = *milliwatts / 1000.0;
  }
  auto reasons = read<unsigned long long>("nvmlDeviceGetCurrentClocksEventReasons");
  if (!reasons) reasons = read<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons");
  for (const ClockLimit& limit : kClockLimits) {
    if ((reasons.value_or(0) & limit.bits) != 0) sensors.throttling.emplace_back(limit.name);
  }
  return sensors;
}

int NvmlDevice::compute_processes() const {
  // Asking with no room gives the count. Process ids would be of no use inside a container.
  unsigned count = 0;
  const int result = handle_ ? call_nvml("nvmlDeviceGetComputeRunningProcesses_v3", handle_, &count,
                                         static_cast<void*>(nullptr))
                             : -1;
  return result == kNvmlBufferTooSmall ? static_cast<int>(count) : 0;
}

bool NvmlDevice::drives_display() const {
  return read<int>("nvmlDeviceGetDisplayActive").value_or(0) != 0;
}

Link NvmlDevice::link() const {
  const auto number = [&](const char* function) {
    return static_cast<int>(read<unsigned>(function).value_or(0));
  };
  Link link{.trained = {number("nvmlDeviceGetCurrPcieLinkGeneration"),
                        number("nvmlDeviceGetCurrPcieLinkWidth")},
            .card = {number("nvmlDeviceGetGpuMaxPcieLinkGeneration"),
                     number("nvmlDeviceGetMaxPcieLinkWidth")}};
  if (number("nvmlDeviceGetC2cModeInfoV") != 0) link.other_bus = "NVLink-C2C";
  return link;
}

}  // namespace syncscope
