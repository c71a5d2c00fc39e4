#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/model/chart.h"
#include "core/model/column_use.h"
#include "core/model/device_info.h"
#include "core/model/explanation.h"
#include "core/model/finding.h"
#include "core/model/output_check.h"
#include "core/model/plan.h"
#include "core/model/point.h"
#include "core/model/soak.h"
#include "core/model/timeline.h"
#include "core/model/trial_result.h"
#include "core/model/workload_info.h"

namespace syncscope {

inline constexpr const char* kTableSource = "a table";
inline constexpr const char* kOwnCsvSource = "SyncScope CSV";

struct RunStarted {
  Plan plan;
  Machine machine;
  DeviceInfo device;
  std::string date;  ///< ISO 8601, in UTC.
  std::vector<WorkloadInfo> workloads;
  std::string source;  ///< The tool or the kind of file that it was imported from, if it was.

  std::vector<ColumnUse> columns;  ///< Of an imported table.
  bool operator==(const RunStarted&) const = default;
};

/// Gives a run whose workloads are another profiler's kernels its task.
void mark_kernel_table(RunStarted& start);

struct Progress {
  std::string activity;
  std::size_t done = 0;
  std::size_t total = 0;
  std::optional<Duration> left;
  bool is_queued = false;          ///< A launcher has not started the job yet.
  bool has_program_ended = false;  ///< So it no longer writes to the terminal.

  bool operator==(const Progress&) const = default;
};

/// What a gated pair of events reads beyond the work between them.
struct Calibration {
  Duration fixed_cost{};
  Duration uncertainty{};
  Duration tick{};           ///< Of the clock that stamps events; zero if none was found.
  bool by_profiler = false;  ///< Otherwise the kernels' own times are those in a graph.

  bool operator==(const Calibration&) const = default;
};

/// What the bandwidth tests learn beside their points.
struct LinkCheck {
  Link link;
  Bytes pinned;                      ///< The size of the buffer whose pinning was timed.
  std::optional<Duration> pin_time;  ///< To allocate and free it, beyond pageable memory's time.

  bool operator==(const LinkCheck&) const = default;
};

enum class Outcome { running, completed, stopped, failed, timed_out, rejected };
template <>
inline constexpr std::array<std::string_view, 6> kNames<Outcome>{
    "running", "completed", "stopped", "failed", "timed-out", "rejected"};

struct RunFinished {
  Outcome outcome = Outcome::running;
  std::string error;  ///< Why it failed, or why its plan was rejected.
  Duration wall_time{};
  std::optional<NoTimeReason> reason;  ///< For the points that it cut short.

  bool operator==(const RunFinished&) const = default;
};

/// What a child is about to do with users' code. It says so beforehand, since it may crash or hang.
/// Only its parent sees this.
struct StepStarted {
  std::string activity;               ///< Such as "in its first calls".
  std::vector<Point> points;          ///< Those that the step is to give, with no time yet.
  std::optional<std::size_t> resume;  ///< The step at which a fresh child can go on.
  std::string file;                   ///< The Python file that it is importing.
  std::optional<OutputCheck> check;   ///< Its last step is the one under way.
  bool is_optional =
      false;  ///< If it ends the child, a fresh one repeats the whole step without it.
};

/// A running program's profile so far. Its timeline refers to its report, so they come together.
/// The profile of the whole trace replaces it.
struct LiveProfile {
  AuditReport report;
  Timeline timeline;
};

/// Everything that the engine says. Records are values, so they cross threads and pipes alike.
using Record = std::variant<Survey, RunStarted, Progress, Calibration, LinkCheck, Point, Chart,
                            Timeline, Finding, RunFinished, KernelListing, ProgramOutput,
                            AuditReport, InterleavedRounds, TrialResult, Explanation, StepStarted,
                            Soak, OutputCheck, SourceExcerpt, LiveProfile>;
using Emit = std::function<void(Record)>;

struct Run {
  RunStarted start;
  std::optional<Calibration> calibration;
  std::optional<LinkCheck> link_check;
  std::vector<Point> points;
  std::vector<Chart> charts;
  std::vector<Timeline> timelines;
  std::vector<Finding> findings;
  RunFinished finish;
  std::string name;  ///< The user's, or that of the file or the target that it came from.
  std::vector<KernelListing> listings;
  std::optional<AuditReport> audit;
  std::string output;  ///< An audited program's, where it was captured.
  std::vector<InterleavedRounds> interleaved;
  std::vector<TrialResult> trial_results;
  std::vector<Explanation> explanations;
  std::vector<Soak> soaks;
  std::vector<OutputCheck> checks;
  std::vector<SourceExcerpt> excerpts;  ///< The lines that its findings are about.

  void apply(Record record);
  /// The description of a workload of this run, or a bare one for a name that has none.
  WorkloadInfo workload(const std::string& wanted) const;
  /// Null if it has none.
  const Explanation* explanation_of(const Case& one) const;
  /// Null unless it has one that ran to its end.
  const Soak* soak_of(const Case& one) const;
  bool has_failure() const;
  bool lacks_required_timers() const;
  /// "stopped early", "the program failed"; empty for a run that covers all that it was to.
  std::string early_end() const;
  /// For a title: "guessed launch", with the workloads' names unless it is true of them all.
  std::string launch_caveat(const std::string& only = {}) const;
  Task task() const { return start.plan.task; }
  const JobKind& job() const { return start.plan.job(); }
  bool is_imported() const { return !start.source.empty(); }
  bool operator==(const Run&) const = default;
};

/// How a run stood in the window that saved it.
struct RunView {
  int ordinal = 0;
  Color color = Color::grey;
  int batch = 0;               ///< Runs that were started or opened together show together.
  int beside = 0;              ///< Another batch that shows with it.
  std::optional<bool> ticked;  ///< The user's own word on whether it shows.
  bool is_in_front = false;
  bool is_baseline = false;

  bool operator==(const RunView&) const = default;
};

struct Recording {
  std::vector<Run> runs;
  std::vector<RunView> views;  ///< One for each run, or none.

  bool operator==(const Recording&) const = default;
};

/// "NVIDIA H100 80GB HBM3 · cache hot · 2026-03-14"
std::string describe_run(const Run& run);
/// Why these findings' audit or profile is incomplete, in a few sentences; empty if it is not.
std::string describe_shortfalls(const std::vector<Finding>& findings);
/// The same as early_end, in full and with its cause.
std::string early_end_sentence(const Run& run);

/// What a report says before its numbers: that the run ended early, and how a table was read.
std::vector<std::string> cautions_of(const Run& run);

/// "19 of 28 sizes, 2 s left"
std::string format_progress(const Progress& progress);

}  // namespace syncscope
