#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/model/units.h"

namespace syncscope {

/// Labelled facts, in the order in which they are shown.
using Properties = std::vector<std::pair<std::string, std::string>>;

inline constexpr const char* kCpuDeviceId = "cpu";
inline constexpr const char* kCpuDeviceName = "CPU queue";

struct DeviceInfo {
  std::string id;  ///< `cpu` or `cuda:N`.
  std::string name;
  bool is_gpu = false;
  Bytes memory;
  Bytes cache;                      ///< The last level: L2 on a GPU.
  std::optional<double> dram_peak;  ///< Bytes a second, from the memory clock and the bus width.
  std::optional<double> fp32_peak;  ///< FLOP/s, from the SM clock and the cores.
  int gpu_count = 0;                ///< In the machine, this one included.
  bool has_watchdog = false;        ///< The driver kills long kernels, as it does for a display.
  Properties properties;
  std::string architecture;  ///< As nvcc names it: "sm_90".

  int multiprocessors = 0;

  bool operator==(const DeviceInfo&) const = default;
};

struct Machine {
  std::string host;
  std::string processor;
  std::string system;
  std::string version;  ///< Of SyncScope.

  bool operator==(const Machine&) const = default;
};

/// The devices of a machine, GPUs first.
struct Survey {
  Machine machine;
  std::vector<DeviceInfo> devices;
  std::string notice;  ///< Why there is no GPU, and what to do about it.

  bool operator==(const Survey&) const = default;
};

/// One end of a PCIe link, or the link as trained. Zero is unknown.
struct PcieShape {
  int generation = 0;
  int width = 0;

  bool known() const { return generation > 0 && width > 0; }
  bool operator==(const PcieShape&) const = default;
};

/// How the device is attached to the host.
struct Link {
  std::string other_bus;  ///< Set when it is not PCIe.
  PcieShape trained;
  PcieShape card;
  PcieShape slot;
  std::optional<int> device_node;  ///< NUMA nodes.
  std::optional<int> memory_node;

  bool operator==(const Link&) const = default;
};

}  // namespace syncscope
