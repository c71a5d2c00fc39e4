#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>

#include "core/device/backend.h"
#include "core/model/errors.h"
#include "core/model/explanation.h"

namespace syncscope {

class FakeStreams;

/// How a fake GPU on a virtual clock behaves, and what it saw.
struct Script {
  Duration launch_cost{4};  ///< On the host.
  Duration event_cost{1};   ///< On the device.
  Duration kernel_floor{0.5};
  Duration graph_gap{};  ///< After each kernel of a graph.
  /// Events are stamped in whole ones. A gate then opens on a tick, which is the worst case.
  Duration tick{};
  double linger_factor = 0.7;  ///< Of the length that a gate is asked to linger.
  /// The time of the workload "work", beyond the floor.
  std::function<Duration(Size)> work_time = [](Size size) {
    return Duration{static_cast<double>(size)};
  };
  /// What that time is multiplied by, at each launch of a workload.
  std::function<double(const std::string&)> slowness = [](const std::string&) { return 1; };
  std::map<Size, PointError> launch_errors;
  Size wrong_result_at = 0;
  Bytes memory{kGi};
  DeviceInfo card{.name = "Fake GPU", .is_gpu = true, .cache = {kMi}};
  bool work_synchronises = false;
  bool has_tracer = true;
  bool loses_records = false;
  /// It has counters only if this is set.
  std::function<Explanation()> counters;
  /// What the work's time is multiplied by beside each Obstruction. With zero, the obstacle gives
  /// up.
  std::array<double, 2> obstructed{2, 1};
  Conditions conditions;
  std::optional<Sensors> sensors;
  int failing_call = -1;  ///< The number of the device call that throws.
  std::function<void(Size)> on_launch = [](Size) {};
  std::vector<std::string> child_command;
  Interpreter* interpreter = nullptr;

  Duration now{};
  int calls = 0;
  int live_buffers = 0;
  int flushes = 0;
  int cache_releases = 0;
  Size most_copies = 0;
  Size largest_launched = 0;
  bool tracing = false;
  int traces_with_calls = 0;
  /// What callables have done, while only calls are traced.
  std::optional<std::pair<std::vector<TracedWork>, std::vector<TracedCall>>> host_calls;
  bool has_counted = false;
  double obstruction = 1;
  FakeStreams* streams = nullptr;  ///< While the device is open.
};

/// One fake GPU, with the workloads "empty", "work" and its twin "rival" (a mebibyte for each
/// thousand of size).
class FakeBackend : public Backend {
 public:
  FakeBackend();

  const Catalogue& catalogue() const override { return catalogue_; }
  Survey survey() override;
  std::unique_ptr<Device> open(const DeviceInfo& device) override;
  std::vector<std::string> child_command() const override { return script.child_command; }
  Interpreter* interpreter() const override { return script.interpreter; }

  // What a callable does, with a stream of its own program's.
  void launch_on(std::uintptr_t stream, Duration length);
  void wait_for(std::uintptr_t stream);

  Script script;

 private:
  Catalogue catalogue_;
};

}  // namespace syncscope
