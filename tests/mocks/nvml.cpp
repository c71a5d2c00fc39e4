// Stands in for libnvidia-ml. A GPU's address picks one of its made-up cards.

#include <cstring>
#include <string_view>

namespace {

struct MockCard {
  unsigned processes = 0;
  unsigned is_divided = 0;
  bool has_instant_power = true;
  unsigned mps_clients = 0;
};

MockCard whole{.processes = 3};
MockCard divided{.processes = 5, .is_divided = 1};
MockCard instance{.processes = 1};
MockCard old_driver{.has_instant_power = false};
MockCard mps_shared{.processes = 1, .mps_clients = 3};
MockCard mps_alone{.processes = 2, .mps_clients = 1};

constexpr int kNotSupported = 3;
constexpr int kNotFound = 6;
constexpr int kBufferTooSmall = 7;

/// At a byte's offset, so that the product's own struct is checked against NVML's layout.
void put(void* field, std::size_t offset, int value) {
  std::memcpy(static_cast<char*>(field) + offset, &value, sizeof value);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** handle) {
  const std::string_view name = address;
  *handle = name == "divided"      ? &divided
            : name == "old-driver" ? &old_driver
            : name == "mps-shared" ? &mps_shared
            : name == "mps-alone"  ? &mps_alone
                                   : &whole;
  return 0;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, void** handle) {
  if (std::string_view(uuid) != "MIG-ours") return kNotFound;
  *handle = &instance;
  return 0;
}

int nvmlDeviceGetMigMode(void* card, unsigned* now, unsigned* after_a_reset) {
  *now = *after_a_reset = static_cast<MockCard*>(card)->is_divided;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* card, unsigned* count, void* /*processes*/) {
  *count = static_cast<MockCard*>(card)->processes;
  return *count > 0 ? kBufferTooSmall : 0;
}

int nvmlDeviceGetMPSComputeRunningProcesses_v3(void* card, unsigned* count, void* /*processes*/) {
  *count = static_cast<MockCard*>(card)->mps_clients;
  return *count > 0 ? kBufferTooSmall : 0;
}

int nvmlDeviceGetPowerUsage(void* /*card*/, unsigned* milliwatts) {
  *milliwatts = 90'000;
  return 0;
}

int nvmlDeviceGetFieldValues(void* card, int /*count*/, void* field) {
  const bool is_known =
      *static_cast<unsigned*>(field) == 186 && static_cast<MockCard*>(card)->has_instant_power;
  put(field, 24, 1);
  put(field, 28, is_known ? 0 : kNotSupported);
  put(field, 32, 410'000);
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
