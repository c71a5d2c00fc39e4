#pragma once

#include <string>

#include "core/model/device_info.h"

namespace syncscope {

/// What CUDA reports of a GPU.
struct GpuCard {
  std::string name;
  int major = 0;
  int minor = 0;
  int multiprocessors = 0;
  double sm_mhz = 0;
  double memory_mhz = 0;
  int bus_bits = 0;
  Bytes memory;
  Bytes cache;
  int copy_engines = 0;
  bool has_ecc = false;
  bool has_watchdog = false;
  bool is_integrated = false;
};

/// Its peaks and properties. Where it sits in the machine is left to the caller.
DeviceInfo describe_card(const GpuCard& card);

}  // namespace syncscope
