#include "kernels/host/nvml.h"

#include <algorithm>
#include <array>

namespace syncscope {
namespace {

// Not every toolkit has nvml.h, so the few constants that we need are restated here.
constexpr int kNvmlSuccess = 0;
constexpr int kNvmlBufferTooSmall = 7;
constexpr int kNvmlSmClock = 1;
constexpr int kNvmlMemoryClock = 2;
constexpr int kNvmlDieSensor = 0;
constexpr unsigned kNvmlInstantPower = 186;
constexpr int kNvmlUnsignedInt = 1;

struct NvmlField {
  unsigned id = 0;
  unsigned scope = 0;
  long long timestamp = 0;
  long long latency = 0;
  int type = 0;
  int result = -1;
  alignas(8) std::array<unsigned, 2> value{};
};

struct ClockLimit {
  unsigned long long bits;
  const char* name;
};
// Idling and clocks that the user has set are not throttling.
constexpr std::array<ClockLimit, 4> kClockLimits{{{0x4, "the power cap"},
                                                  {0x8, "a hardware slowdown"},
                                                  {0x60, "temperature"},
                                                  {0x80, "the hardware power brake"}}};

}  // namespace

template <class... Arguments>
int Nvml::call(const char* name, Arguments... arguments) const {
  auto* const function = started_ ? library_.find<int(Arguments...)>(name) : nullptr;
  return function ? function(arguments...) : -1;
}

Nvml::Nvml(const std::string& file) : library_{file} {
  auto* const start = library_.find<int()>("nvmlInit_v2");
  started_ = start && start() == kNvmlSuccess;
}

const Nvml& Nvml::of_system() {
  static const Nvml nvml("libnvidia-ml.so.1");
  return nvml;
}

std::string Nvml::driver_version() const {
  std::array<char, 96> text{};
  call("nvmlSystemGetDriverVersion", text.data(), static_cast<unsigned>(text.size()));
  return text.data();
}

template <class Value, class... Keys>
std::optional<Value> NvmlDevice::read(const char* function, Keys... keys) const {
  Value value{};
  if (!handle_ || nvml_.call(function, handle_, keys..., &value) != kNvmlSuccess) return {};
  return value;
}

NvmlDevice::NvmlDevice(const Nvml& nvml, const std::string& pci_bus_id, const std::string& uuid)
    : nvml_(nvml) {
  const auto find = [&](const char* function, const std::string& name) {
    void* handle = nullptr;
    return nvml.call(function, name.c_str(), &handle) == kNvmlSuccess ? handle : nullptr;
  };
  instance_ = handle_ = find("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id);
  unsigned divided = 0;
  unsigned after_a_reset = 0;
  if (handle_ &&
      nvml.call("nvmlDeviceGetMigMode", handle_, &divided, &after_a_reset) == kNvmlSuccess &&
      divided != 0)
    instance_ = find("nvmlDeviceGetHandleByUUID", "MIG-" + uuid);
}

std::optional<unsigned> NvmlDevice::milliwatts() const {
  NvmlField field{.id = kNvmlInstantPower};
  if (nvml_.call("nvmlDeviceGetFieldValues", handle_, 1, static_cast<void*>(&field)) ==
          kNvmlSuccess &&
      field.result == kNvmlSuccess && field.type == kNvmlUnsignedInt)
    return field.value[0];
  // All that an old driver has. From Ampere on it is mostly the average of the last second.
  return read<unsigned>("nvmlDeviceGetPowerUsage");
}

std::optional<double> NvmlDevice::sm_mhz() const {
  return read<unsigned>("nvmlDeviceGetClockInfo", kNvmlSmClock);
}

std::optional<Sensors> NvmlDevice::sensors() const {
  if (!handle_) return std::nullopt;
  Sensors sensors{.sm_mhz = sm_mhz(),
                  .memory_mhz = read<unsigned>("nvmlDeviceGetClockInfo", kNvmlMemoryClock),
                  .celsius = read<unsigned>("nvmlDeviceGetTemperature", kNvmlDieSensor)};
  if (const auto power = milliwatts()) sensors.watts = *power / 1000.0;
  if (const auto cap = read<unsigned>("nvmlDeviceGetEnforcedPowerLimit"))
    sensors.cap_watts = *cap / 1000.0;
  auto reasons = read<unsigned long long>("nvmlDeviceGetCurrentClocksEventReasons");
  if (!reasons) reasons = read<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons");
  for (const ClockLimit& limit : kClockLimits) {
    if ((reasons.value_or(0) & limit.bits) != 0) sensors.throttling.emplace_back(limit.name);
  }
  return sensors;
}

int NvmlDevice::compute_processes() const {
  // Asking with no room gives the count. Process ids would be of no use inside a container.
  const auto count_by = [&](const char* function) {
    unsigned count = 0;
    const int result =
        instance_ ? nvml_.call(function, instance_, &count, static_cast<void*>(nullptr)) : -1;
    return result == kNvmlBufferTooSmall ? static_cast<int>(count) : 0;
  };
  const int listed = count_by("nvmlDeviceGetComputeRunningProcesses_v3");
  const int clients = count_by("nvmlDeviceGetMPSComputeRunningProcesses_v3");
  // The first list has the MPS server, which has no work of its own, and may have its clients too.
  return clients > 0 ? std::max(clients, listed - 1) : listed;
}

std::optional<double> NvmlDevice::busy_share() const {
  const auto percent = read<std::array<unsigned, 2>>("nvmlDeviceGetUtilizationRates");
  return percent ? std::optional(percent->front() / 100.0) : std::nullopt;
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
