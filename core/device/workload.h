#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/device/buffer_pool.h"
#include "core/device/device.h"
#include "core/model/workload_info.h"

namespace syncscope {

class Watchdog;

struct CheckResult {
  Duration launch_time{};     ///< With its synchronisation.
  double relative_error = 0;  ///< The largest seen, as a share of the outputs' typical size.
};

/// A workload at one size, with its buffers on a device.
class Job : public Resource {
 public:
  /// Queues the work once. A launch that failed shows at the stream's next synchronize.
  virtual void launch(Stream& stream) = 0;

  /// Resets the inputs, launches once and compares with the reference. Throws `wrong-result`.
  virtual CheckResult check(Stream& stream) = 0;

  /// Throws for harm that only repeated launches did.
  virtual void check_afterwards(Stream& /*stream*/) {}

  /// The calls that make up one launch, for experiments that time them apart.
  virtual std::vector<std::string> stages() const = 0;
  virtual void launch_stage(std::size_t stage, Stream& stream) = 0;

  /// The device memory that holds the result. Its bytes are all 0xFF until it is written.
  virtual std::span<std::byte> output() = 0;

  /// How often one launch does the thing being measured. Samples are divided by it.
  virtual double repeats() const { return 1; }
};

struct JobRequest {
  Size size = 0;
  Parameters parameters;
  Size copies = 1;  ///< Sets of buffers; each launch takes the next.
  std::stop_token stop;
  Watchdog* watchdog = nullptr;
};

class Workload : public Resource {
 public:
  virtual const WorkloadInfo& info() const = 0;
  virtual std::string default_sizes(const DeviceInfo& device) const = 0;
  virtual Size smallest_size() const { return 1; }
  virtual Work work(Size size) const = 0;
  /// The part of the footprint that lies in the device's own memory.
  virtual Bytes device_memory(Size size) const = 0;
  /// Its true time, where that is known without running it.
  virtual std::optional<Duration> known_time(Size /*size*/) const { return std::nullopt; }
  /// Whether it is safe at any size and its time follows its work. If not, a watchdog bounds it.
  virtual bool is_predictable() const { return true; }
  /// The settings at which each size is measured, such as each pair of GPUs.
  virtual std::vector<Parameters> variants(const DeviceInfo& /*device*/) const { return {{}}; }
  /// Why it cannot run on a device; empty when it can.
  virtual std::string unsupported_on(const DeviceInfo& /*device*/) const { return {}; }

  /// Allocates and fills the buffers. It launches none of the work.
  virtual std::unique_ptr<Job> prepare(Device& device, Stream& stream, BufferPool& pool,
                                       const JobRequest& request) const = 0;
};

}  // namespace syncscope
