#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "core/device/catalogue.h"
#include "core/device/device.h"
#include "core/model/gpu_use.h"

namespace syncscope {

class Interpreter;

/// What a machine offers: its devices and the workloads that run on them.
class Backend : public Resource {
 public:
  virtual const Catalogue& catalogue() const = 0;
  /// Starts the driver now, which otherwise the first survey does. It takes a while.
  virtual void start_driver() {}
  virtual Survey survey() = 0;
  /// Adds the versions of the libraries that some workloads call. Loading them takes a while.
  virtual void name_libraries(DeviceInfo& /*device*/) {}
  /// Opens a device of the survey for the calling thread. Throws PointError.
  virtual std::unique_ptr<Device> open(const DeviceInfo& device) = 0;
  /// The clock of each GPU's SMs in MHz, by its PCI address. It opens none of them.
  virtual std::map<std::string, double> read_clocks() { return {}; }
  /// One for each GPU. It opens none of them.
  virtual std::vector<GpuUse> read_gpu_use() { return {}; }
  /// The command that starts a fresh process which serves one plan on this machine.
  virtual std::vector<std::string> child_command() const = 0;
  /// Null unless this process is a Python program, whose own code then runs in it.
  virtual Interpreter* interpreter() const { return nullptr; }
};

/// The device with this id, or the first one for an empty id. Throws InputError.
const DeviceInfo& choose_device(const Survey& survey, const std::string& id);

/// Chooses as no id does, and says that a run may measure nothing for lack of a GPU.
inline constexpr std::string_view kAnyDevice = "any";

/// Whether the CPU queue was chosen only because there is no GPU.
inline bool stands_in_for_gpu(const DeviceInfo& chosen, std::string_view wanted) {
  return chosen.id == kCpuDeviceId && wanted != kCpuDeviceId;
}

}  // namespace syncscope
