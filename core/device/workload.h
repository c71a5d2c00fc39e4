#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/device/buffer_pool.h"
#include "core/device/device.h"
#include "core/model/axis.h"
#include "core/model/case.h"
#include "core/model/recording.h"
#include "core/model/space.h"
#include "core/model/workload_info.h"

namespace syncscope {

class Watchdog;

struct CheckResult {
  Duration launch_time{};     ///< With its synchronisation.
  double relative_error = 0;  ///< The largest seen, as a share of the outputs' typical size.
};

inline constexpr const char* kNoGpuWork = "it gives the GPU no work";

/// What a timer must allow for in a user's host function or callable.
struct LaunchTraits {
  Stream* stream = nullptr;  ///< Its work goes here, so it is timed here. Null: on any stream.
  bool waits = false;
  std::size_t pieces = 0;  ///< The kernels, copies and memsets of one launch, where that is known.
  bool is_idle = false;    ///< Only the host's time for it means anything.
  bool can_be_captured = true;
  bool works_in_place = false;     ///< Its inputs are restored before each launch.
  bool has_reference = false;      ///< So the outputs of its timed launches can be checked.
  std::string_view eludes_events;  ///< Why they would not see all of its work, if they would not.
};

struct GridSize {
  Size blocks = 0;
  Size threads = 0;   ///< In each.
  Size resident = 0;  ///< How many of them the device holds at once; zero if that is unknown.
};

/// One case of a workload, with its buffers on a device.
class Job : public Resource {
 public:
  /// Queues the work once. A launch that failed shows at the stream's next synchronize.
  virtual void launch(Stream& stream) = 0;

  /// Resets the inputs, launches once and compares with the reference. Throws `wrong-result`.
  virtual CheckResult check(Stream& stream) = 0;

  /// Overwrites the outputs, so that the next launch cannot pass on what an earlier one left.
  virtual void poison_outputs() {}
  /// Throws for harm that repeated launches did, or if the last one's outputs are wrong.
  virtual void check_afterwards(Stream& /*stream*/) {}
  /// Once it has been timed, checks it on new values. Throws `wrong-result`.
  virtual std::optional<OutputCheck> finish_check() { return std::nullopt; }

  /// Puts back the inputs that the last launch overwrote, and waits for that.
  virtual void restore(Stream& /*stream*/) {}
  /// The same without the wait, and even if they are as they were.
  virtual void queue_restore(Stream& /*stream*/) {}
  virtual LaunchTraits traits() const { return {}; }
  Stream& stream_or(Stream& usual) const { return traits().stream ? *traits().stream : usual; }

  /// The calls that make up one launch, for experiments that time them apart.
  virtual std::vector<std::string> stages() const = 0;
  virtual void launch_stage(std::size_t stage, Stream& stream) = 0;

  /// The device memory that holds the result. Its bytes are all 0xFF until it is written.
  virtual std::span<std::byte> output() = 0;

  /// Where it is one kernel, and that is known without the profiler.
  virtual std::optional<GridSize> grid_size() const { return std::nullopt; }

  /// How often one launch does the thing being measured. Samples are divided by it.
  virtual double repeats() const { return 1; }
};

struct JobRequest {
  Coordinates at;
  Size copies = 1;  ///< Sets of buffers; each launch takes the next.
  std::stop_token stop;
  Watchdog* watchdog = nullptr;
  bool is_timed = true;  ///< Otherwise the case is none of the plan's, and is only checked.
};

class Workload : public Resource {
 public:
  virtual const WorkloadInfo& info() const = 0;
  virtual std::string default_sizes(const DeviceInfo& device) const = 0;
  virtual Size smallest_size() const { return 1; }

  /// Those of a plan's axes that it reads, with n if it reads that, and with its own. Throws an
  /// InputError for a value that it cannot take.
  virtual AxisRoles axes_in(const Space& /*space*/) const { return {{kSizeAxis, Role::size}}; }
  /// The axes that it is always measured over, such as each pair of GPUs.
  virtual std::vector<AxisGroup> built_in_axes(const DeviceInfo& /*device*/) const { return {}; }

  virtual Work work(const Coordinates& at) const = 0;
  /// The part of the footprint that lies in the device's own memory.
  virtual Bytes device_memory(const Coordinates& at) const = 0;
  /// Its true time, where that is known without running it.
  virtual std::optional<Duration> known_time(const Coordinates& /*at*/) const {
    return std::nullopt;
  }
  /// Whether it is safe at any size and its time follows its work. If not, a watchdog bounds it.
  virtual bool is_predictable() const { return true; }

  virtual bool calls_libraries() const { return false; }
  /// Those at which it is one short kernel that the calibration may use.
  virtual std::vector<Size> calibration_sizes() const { return {}; }
  /// Why it cannot run on a device; empty when it can.
  virtual std::string unsupported_on(const DeviceInfo& /*device*/) const { return {}; }

  /// Throws a PointError for a case that can run on no device, such as one that did not compile.
  virtual void require_built(const Coordinates& /*at*/) const {}
  /// Emits what is known of these cases before they run.
  virtual void introduce(Device& /*device*/, const std::vector<Coordinates>& /*cases*/,
                         const Emit& /*emit*/) const {}
  /// Tries a case out, if it has to be and has not been. Its work and its launch may differ
  /// afterwards. The result lives as long as the workload does.
  virtual const TrialResult* run_test_launches(Device& /*device*/, Stream& /*stream*/,
                                               const JobRequest& /*request*/) const {
    return nullptr;
  }
  virtual Launch launch_of(const Coordinates& /*at*/) const { return info().launch; }

  /// Checks a case that was right on other inputs than its own. A step may end the process, so
  /// `announce` first gets the result as it would then be.
  virtual std::optional<OutputCheck> check_other_inputs(
      Device& /*device*/, Stream& /*stream*/, const JobRequest& /*request*/,
      const std::function<void(const OutputCheck&)>& /*announce*/) const {
    return std::nullopt;
  }

  /// Allocates and fills the buffers. It launches none of the work.
  virtual std::unique_ptr<Job> prepare(Device& device, Stream& stream, BufferPool& pool,
                                       const JobRequest& request) const = 0;
};

}  // namespace syncscope
