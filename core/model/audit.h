#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/case.h"
#include "core/model/names.h"
#include "core/model/units.h"

namespace syncscope {

/// A program to run under audit.
struct AuditPlan {
  std::vector<std::string> command;
  std::string folder;                ///< Empty: the current one.
  std::vector<std::string> ignored;  ///< Places, such as "main.cu:31", or whole files.
  bool requires_timers = false;      ///< It fails if none was judged.

  bool operator==(const AuditPlan&) const = default;
};

enum class Soundness { sound, doubtful, wrong, ignored };
template <>
inline constexpr std::array<std::string_view, 4> kNames<Soundness>{"sound", "doubtful", "wrong",
                                                                   "ignored"};

/// What a program times with.
enum class Means : std::uint8_t { clock, processor_clock, events, progress_bar, profiler };
template <>
inline constexpr std::array<std::string_view, 5> kNames<Means>{"clock", "processor-clock", "events",
                                                               "progress-bar", "profiler"};

/// A timer of the program, with GPU work in it. Times are medians, where they are known.
struct AuditedTimer {
  std::string place;
  std::size_t count = 0;
  std::optional<Duration> read;
  std::optional<Duration> truth;
  Soundness verdict = Soundness::sound;
  std::string note;
  Means means = Means::clock;
  Coordinates at;  ///< Of the run that it was seen in, where an audit sweeps the program.

  bool operator==(const AuditedTimer&) const = default;
};

struct KernelTally {
  std::string name;
  std::size_t count = 0;
  Duration total{};
  Duration median{};
  Coordinates at;

  bool operator==(const KernelTally&) const = default;
};

struct AuditReport {
  std::string ending;   ///< "exited with status 0"
  int exit_status = 0;  ///< As a shell gives it: 128 more than a signal's number.
  std::string device;   ///< The name of the GPU that the program used; empty if none.
  std::vector<AuditedTimer> timers;
  std::vector<KernelTally> kernels;
  std::vector<std::string> notes;    ///< What the audit changed, and what it could not see.
  std::vector<std::string> sources;  ///< The paths of the program's own files that were on a stack.
  Duration work{};                   ///< How long the GPU's kernels, copies and fills ran.
  Duration untimed{};                ///< What of that lay in no timer.

  bool operator==(const AuditReport&) const = default;
};

/// Some of what an audited program wrote.
struct ProgramOutput {
  std::string text;
  bool is_error = false;  ///< It went to standard error.

  bool operator==(const ProgramOutput&) const = default;
};

}  // namespace syncscope
