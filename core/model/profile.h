#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/case.h"
#include "core/model/location.h"
#include "core/model/names.h"
#include "core/model/units.h"

namespace syncscope {

/// What a profile totals its GPU time by.
enum class TotalsBy { range, module, operation, line, kernel };
template <>
inline constexpr std::array<std::string_view, 5> kNames<TotalsBy>{"range", "module", "operator",
                                                                  "line", "kernel"};

/// As a slice in Python: the steps count from 0, and the one at `to` is left out.
struct StepRange {
  std::size_t from = 0;
  std::size_t to = SIZE_MAX;

  bool holds(std::size_t step) const { return step >= from && step < to; }
  bool operator==(const StepRange&) const = default;
};

/// From "10:20", "10:" or ":20". Throws InputError.
StepRange parse_step_range(std::string_view text);

/// What the host was doing.
enum class HostActivity : std::uint8_t {
  loader,
  own_code,
  library,
  launching,
  synchronising,
  allocating,
  compiling,
  ahead,  ///< It had queued the work, and the GPU took a moment between two pieces.
};
template <>
inline constexpr std::array<std::string_view, 8> kNames<HostActivity>{
    "loader",          "own-code",   "library",   "launches",
    "synchronisation", "allocating", "compiling", "queued"};

struct IdleCause {
  HostActivity activity = HostActivity::own_code;
  Location location;
  std::string detail;  ///< The library, the CUDA call, or "Python".
  Duration idle{};     ///< In a step, on average.

  bool operator==(const IdleCause&) const = default;
};

/// "the data loader", "Python", "numpy", "cudaMalloc"
std::string describe_activity(const IdleCause& cause);

/// How it differs from a usual step.
struct SlowStep {
  std::size_t number = 0;
  Duration time{};
  std::string difference;
  Location location;

  bool operator==(const SlowStep&) const = default;
};

/// A loop of one process, or all of its run after start-up as one step. But for the count and the
/// slow ones, it describes the steady steps.
struct ProgramLoop {
  std::string process;  ///< Empty if only one used the GPU.
  bool is_whole_run = false;
  bool is_selected = false;  ///< It was worked out afterwards, from a stretch of the timeline.
  std::string range;         ///< The program's own, if that marks the steps.
  Location location;         ///< A line of its body.
  std::size_t all_steps = 0;
  std::size_t count = 0;
  bool is_annotated = false;  ///< It has too few steps but those that the profiler slowed.
  Duration median{};
  Duration mean{};
  Duration busy{};  ///< The median.
  Duration mean_busy{};
  std::vector<Duration> host_times;  ///< The means, by HostActivity.
  double launches = 0;
  double waits = 0;
  Duration launch_call{};         ///< The median time of one, which shows the host's speed.
  std::vector<Duration> samples;  ///< In order, and thinned out if they are many.
  std::vector<Duration> batches;  ///< The means of equal runs of steps.
  std::vector<IdleCause> idle;    ///< The longest first.
  std::size_t slow_count = 0;
  std::vector<SlowStep> slowest;

  Duration host_time(HostActivity activity) const {
    const auto index = static_cast<std::size_t>(activity);
    return index < host_times.size() ? host_times[index] : Duration{};
  }
  Duration total() const { return mean * static_cast<double>(count); }
  double idle_share() const { return mean > Duration{} ? 1 - mean_busy / mean : 0; }
  bool operator==(const ProgramLoop&) const = default;
};

/// A leaf of the call tree: launches or copies that do the same work for the same caller.
struct CallPath {
  std::string name;  ///< A kernel's short one, as in its KernelTotals.
  bool is_kernel = true;
  std::string grid;
  std::vector<std::string> ranges;   ///< The outermost first.
  std::vector<std::string> callers;  ///< The same: "forward, model.py:64".
  Location location;
  std::string module;
  std::string outer_operator;
  std::string inner_operator;
  std::string shapes;
  bool is_backward = false;
  std::size_t count = 0;
  Duration total{};
  /// On average in a step of each of the profile's loops. Zeros at the end are left out.
  std::vector<Duration> step_times;
  std::vector<double> step_counts;
  std::string title;  ///< See kernel_title.

  Duration time_in(std::size_t loop) const {
    return loop < step_times.size() ? step_times[loop] : Duration{};
  }
  double count_in(std::size_t loop) const {
    return loop < step_counts.size() ? step_counts[loop] : 0;
  }
  bool operator==(const CallPath&) const = default;
};

/// CUDA calls, or the copies that they queued.
struct CallTotals {
  std::string name;
  Location location;
  std::size_t count = 0;
  Duration total{};
  Bytes bytes;

  bool operator==(const CallTotals&) const = default;
};

/// One run of a program, in its own terms.
struct ProgramProfile {
  Coordinates at;
  std::string selection;  ///< "steps 10 to 19", if it covers only a part of the run.
  /// The main one first. Each process's whole run follows the loops of all.
  std::vector<ProgramLoop> loops;
  std::vector<CallPath> paths;
  // Each has its longest first.
  std::vector<CallTotals> calls;  ///< They have no locations.
  std::vector<CallTotals> allocations;
  std::vector<CallTotals> copies;
  std::map<std::string, Location> caller_lines;  ///< By the paths' names for them.

  bool operator==(const ProgramProfile&) const = default;
};

}  // namespace syncscope
