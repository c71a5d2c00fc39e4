#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "core/model/audited_timer.h"
#include "core/model/case.h"
#include "core/model/chart.h"
#include "core/model/finding.h"
#include "core/model/location.h"
#include "core/model/names.h"
#include "core/model/profile.h"
#include "core/model/units.h"

namespace syncscope {

/// Which launches a profile saves as files. With no index, step or line, a kernel's launch is one
/// that carries its time.
struct CaptureChoice {
  std::vector<std::string> patterns;  ///< Of the kernels' names.
  std::string folder;                 ///< Empty: the current one.
  std::string grid;                   ///< Only launches of this grid count: "128x64".
  std::size_t launch = 0;             ///< From 1.
  std::size_t step = 0;               ///< From 1.
  std::string line;                   ///< "train.py:31"
  bool operator==(const CaptureChoice&) const = default;
};

/// A program to run and record.
struct AuditPlan {
  std::vector<std::string> command;
  std::string folder;                ///< Empty: the current one.
  std::vector<std::string> ignored;  ///< Locations, such as "main.cu:31", or whole files.
  bool requires_timers = false;      ///< It fails if none was judged.
  bool finds_races = false;          ///< An audit checks synchronisation, and not timers.
  /// Whether a profile also times kernels alone. See Plan::replays.
  std::optional<bool> replays;
  std::vector<std::string> replayed;  ///< Patterns of their names. Empty: those that take the time.

  CaptureChoice capture;
  // The part of its run that a profile covers. The times are seconds.
  std::string steps;  ///< "10:20"
  double delay = 0;
  std::optional<double> duration;
  std::optional<TotalsBy> grouping;  ///< None: whichever tells most.

  bool operator==(const AuditPlan&) const = default;
};

/// Why a launch's time in its program is not that of its replay, if it is not.
enum class ReplayDifference { none, cache, overlap, clocks, timer, unknown };
template <>
inline constexpr std::array<std::string_view, 6> kNames<ReplayDifference>{
    "none", "cache", "overlap", "clocks", "timer", "unknown"};

/// One launch of a program, timed alone. One that was skipped has only a reason.
struct Replay {
  std::size_t launch = 0;  ///< Which of its kernel's, from 1.
  std::optional<Duration> in_program;
  std::optional<Duration> hot;
  std::optional<Duration> cold;
  std::optional<ReplayDifference> difference;
  std::string reason;  ///< The evidence for that, or why it was skipped.

  bool operator==(const Replay&) const = default;
};

inline constexpr const char* kProblemAxis = "problem";

/// A launch that a profile saved. Its data is only in its file.
struct SavedCapture {
  std::string file;
  Bytes size;
  std::size_t launch = 0;  ///< Which of its kernel's, from 1.
  Duration in_program{};
  std::string source;  ///< The file that defines the kernel, if its code has line information.
  int line = 1;
  bool operator==(const SavedCapture&) const = default;
};

/// The launches of one kernel in one shape that do the same work.
struct KernelTotals {
  std::string name;  ///< Short, for reports.
  std::size_t count = 0;
  Duration total{};
  Duration median{};
  Coordinates at;
  /// "128x64". Empty where it was not recorded, and "other" for many rare shapes.
  std::string grid;
  std::string block;
  /// The line that launches it most often. Only a profile has this and the range.
  Location location;
  std::string range;  ///< NVTX's innermost.
  std::optional<Replay> replay;
  std::string full_name;  ///< Demangled, with its signature. It is what identifies the kernel.
  std::size_t other_locations = 0;
  std::optional<SavedCapture> capture;
  std::size_t problem = 0;  ///< From 1, the longest first, where one shape does different work.
  std::string operation;    ///< With its shapes: "aten::mm 8192x768, 768x768".
  std::uint32_t registers = 0;
  Bytes shared_memory;
  Duration step_time{};  ///< On average in a step of the main loop.
  std::string title;     ///< Only a profile has it. See kernel_title.

  /// One extent is a number, as it would be when read back from CSV.
  Coordinates shape() const {
    const auto value = [](const std::string& text) {
      const bool is_number = !text.empty() && text.find_first_not_of("0123456789") == text.npos;
      return is_number ? Value(std::strtod(text.c_str(), nullptr)) : Value(text);
    };
    Coordinates axes;
    if (!grid.empty()) axes = {{"grid", value(grid)}, {"threads", value(block)}};
    if (problem > 0) axes[kProblemAxis] = static_cast<double>(problem);
    return axes;
  }

  bool operator==(const KernelTotals&) const = default;
};

/// "main.cu:31 +2", for a kernel that is launched from two other lines too.
inline std::string launch_locations(const KernelTotals& kernel) {
  return kernel.location.text +
         (kernel.other_locations > 0 ? " +" + std::to_string(kernel.other_locations) : "");
}

/// Where a program's time went. The parts do not overlap.
struct RunSplit {
  Duration start_up{};
  Duration busy{};     ///< A kernel ran.
  Duration copying{};  ///< Only copies or fills did.
  Duration idle{};
  /// What it would save with no synchronisation at all. This is not one of the parts.
  Duration all_waits{};
  Coordinates at;
  bool is_partial = false;  ///< It covers only a part of the run.

  Duration whole() const { return start_up + busy + copying + idle; }

  /// Start-up is left out, since in a short run it would hide every synchronisation's cost.
  bool is_worth_saying(Duration cost) const {
    return cost >= Duration{100} && cost >= 0.01 * (whole() - start_up);
  }

  bool operator==(const RunSplit&) const = default;
};

enum class WaitVerdict { needed, needless, unknown };
template <>
inline constexpr std::array<std::string_view, 3> kNames<WaitVerdict>{"needed", "needless",
                                                                     "unknown"};

/// A source location where the host waits for the GPU.
struct SyncCost {
  Location location;
  std::size_t count = 0;
  Duration cost{};    ///< How much sooner the program could end without it, at most.
  Duration waited{};  ///< In all.
  std::string call;
  Coordinates at;
  Duration step_cost{};  ///< The same cost in a step of the main loop.
  // Only an audit of races has these.
  std::optional<WaitVerdict> verdict;
  std::string reason;
  Location needed_at;     ///< The first access or timer that needs it.
  bool can_move = false;  ///< To just before that, past work that the host could queue meanwhile.

  bool operator==(const SyncCost&) const = default;
};

/// How much of one kind of thing was checked for races.
struct RaceCoverage {
  std::string subject;  ///< "kernel launches"
  std::size_t count = 0;
  std::size_t unchecked = 0;
  std::string why;  ///< Those were not.

  bool operator==(const RaceCoverage&) const = default;
};

struct AuditReport {
  std::string ending;   ///< "exited with status 0"
  int exit_status = 0;  ///< As a shell gives it: 128 more than a signal's number.
  std::string device;   ///< The name of the GPU that the program used; empty if none.
  std::vector<AuditedTimer> timers;
  std::vector<KernelTotals> kernels;
  std::vector<std::string> notes;    ///< What the audit changed, and what it could not see.
  std::vector<std::string> sources;  ///< The paths of the program's own files that were on a stack.
  Duration work{};                   ///< How long the GPU's kernels, copies and fills ran.
  Duration untimed{};                ///< The part of that outside any timer.
  std::vector<RunSplit> splits;      ///< A profile has one for each run that used the GPU.
  std::vector<SyncCost> waits;       ///< The costliest of each run first.
  std::vector<ProgramProfile> profiles;  ///< One for each run that used the GPU.
  /// Only on its way to a Run, whose findings these replace, since a later run of the program can
  /// change them.
  std::optional<std::vector<Finding>> findings;
  std::vector<PrintedTime> printed;  ///< In the order of the output.
  std::vector<RaceCoverage> coverage;

  bool operator==(const AuditReport&) const = default;
};

/// Some of what an audited program wrote.
struct ProgramOutput {
  std::string text;
  bool is_error = false;  ///< It went to standard error.

  bool operator==(const ProgramOutput&) const = default;
};

}  // namespace syncscope
