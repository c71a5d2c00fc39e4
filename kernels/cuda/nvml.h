#pragma once

#include <optional>
#include <string>

#include "core/device/device.h"

namespace syncscope {

/// One GPU as NVIDIA's management library sees it. It only reads. With no library, or for what a
/// card does not support, the answers are empty.
class NvmlDevice {
 public:
  explicit NvmlDevice(const std::string& pci_bus_id);

  static std::string driver_version();

  std::optional<Sensors> sensors() const;
  /// Processes with work on the GPU, this one included.
  int compute_processes() const;
  bool drives_display() const;
  /// The link as trained and the card's generation; NVML cannot see the slot.
  Link link() const;

 private:
  template <class Value, class... Keys>
  std::optional<Value> read(const char* function, Keys... keys) const;

  void* handle_ = nullptr;
};

}  // namespace syncscope
