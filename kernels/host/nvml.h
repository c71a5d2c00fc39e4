#pragma once

#include <optional>
#include <string>

#include "core/device/device.h"
#include "core/os/shared_library.h"

namespace syncscope {

/// NVIDIA's management library, which may be missing.
class Nvml {
 public:
  explicit Nvml(const std::string& file);
  static const Nvml& of_system();

  std::string driver_version() const;

 private:
  friend class NvmlDevice;

  /// A missing function fails like any other.
  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const;

  SharedLibrary library_;
  bool started_ = false;
};

/// One GPU as NVML sees it. It only reads. With no library, or for what a card does not support,
/// the answers are empty.
class NvmlDevice {
 public:
  /// `uuid` is as CUDA gives it, in hex digits and dashes.
  NvmlDevice(const Nvml& nvml, const std::string& pci_bus_id, const std::string& uuid);

  std::optional<double> sm_mhz() const;
  std::optional<Sensors> sensors() const;
  /// Processes with work on the GPU, this one included. Under MIG, only those of our instance.
  int compute_processes() const;
  /// The share of its last period in which any process's kernels ran.
  std::optional<double> busy_share() const;
  bool drives_display() const;
  /// The link as trained and the card's generation; NVML cannot see the slot.
  Link link() const;

 private:
  template <class Value, class... Keys>
  std::optional<Value> read(const char* function, Keys... keys) const;

  std::optional<unsigned> milliwatts() const;

  const Nvml& nvml_;
  void* handle_ = nullptr;
  void* instance_ = nullptr;  ///< The part that we run on: all of it, unless MIG divides it.
};

}  // namespace syncscope
