#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/model/audit.h"
#include "core/model/case.h"
#include "core/model/point.h"
#include "core/model/task.h"
#include "core/model/user_kernel.h"

namespace syncscope {

struct WorkloadChoice {
  std::string name;
  std::string sizes;  ///< Empty: the plan's sizes, or else the workload's own.

  bool operator==(const WorkloadChoice&) const = default;
};

/// An axis as typed, such as "K" and "256:4K:x2"; or several that move together, such as "M,N" and
/// "64x32,8x4".
struct AxisChoice {
  std::string names;
  std::string values;

  bool operator==(const AxisChoice&) const = default;
};

/// An experiment's settings, by name.
using Parameters = std::map<std::string, double>;

struct PitfallChoice {
  std::string name;
  Parameters parameters;

  bool operator==(const PitfallChoice&) const = default;
};

inline constexpr std::size_t kMostSamples = 1'000'000;

/// When a point has enough samples.
struct Sampling {
  std::optional<std::size_t> count;  ///< Exactly this many, whatever the precision and the time.
  double precision = 0.01;           ///< Of the median, as a share of it.
  Duration time_limit = std::chrono::milliseconds(100);

  bool operator==(const Sampling&) const = default;
};

struct Plan {
  Task task = Task::sweep;
  std::string device;  ///< Empty: the first GPU, or else the CPU queue.
  std::vector<WorkloadChoice> workloads;
  std::string sizes;
  std::vector<std::string> timers;  ///< Empty: those that suit each workload on the device.
  CacheMode cache = CacheMode::hot;
  Sampling sampling;
  std::optional<Duration> launch_limit;  ///< Empty: 2 s, or less on a GPU that drives a display.
  /// For each untimed piece of users' code, such as an import. Empty: see Watchdog.
  std::optional<Duration> setup_limit;
  std::vector<PitfallChoice> pitfalls;
  std::vector<KernelChoice> kernels;
  AuditPlan audit;
  std::vector<AxisChoice> axes;
  std::string where;      ///< Keeps the combinations of the axes for which it holds.
  std::string against;    ///< The workload or the configuration that speed-ups are counted from.
  bool explains = false;  ///< It says why each case takes its time, once all are timed.
  bool reads_counters = true;  ///< Otherwise it explains by experiments alone.
  std::string rank_by;         ///< The timer that names the winner. Empty: they must agree.

  const JobKind& job() const { return job_of(task); }
  /// Whether it has host functions or callables, whose host code can set the pace of a loop.
  bool times_calls() const {
    return std::ranges::any_of(
        kernels, [](const KernelChoice& one) { return one.is_call || is_python(one); });
  }
  /// Picking kernels to replay or explaining them asks for replays too.
  bool replays() const {
    return task == Task::profile && audit.replays.value_or(explains || !audit.replayed.empty());
  }
  bool captures() const { return replays() || !audit.capture.patterns.empty(); }
  bool operator==(const Plan&) const = default;
};

inline Plan default_plan(Task task) {
  return {.task = task,
          .sampling = {.time_limit = std::chrono::milliseconds(job_of(task).time_limit_ms)}};
}

}  // namespace syncscope
