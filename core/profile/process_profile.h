#pragma once

#include <optional>

#include "core/profile/call_totals.h"
#include "core/profile/launch_totals.h"
#include "core/profile/loop_totals.h"
#include "core/profile/profile_spans.h"
#include "core/profile/sync_costs.h"
#include "core/trace/call_findings.h"

namespace syncscope::trace {

/// What all the processes add to.
struct SharedTotals {
  TimelineWriter timeline;
  CallTables tables;
  CallFindings findings;
  std::vector<Finding> gaps;
};

/// Goes through one process's trace, a part at a time, and keeps only its totals.
class ProcessProfile {
 public:
  /// For the process of that number. It refers to the trace and to that process's tables.
  ProcessProfile(const Trace& trace, std::size_t number, std::optional<StepRange> steps);

  void add_part(const ProcessTrace& process, SharedTotals& shared);
  /// After the last part, and before any question.
  void finish();

  struct Loop {
    Scope scope = kWholeRun;
    bool is_marked = false;
    bool has_kernels = false;
    ProgramLoop facts;
    std::vector<Opportunity> opportunities;
  };

  /// The main one first, and the whole run last. None if it had no work in the selection.
  const std::vector<Loop>& loops() const { return loops_; }
  const std::string& name() const { return process_.name; }
  /// For a profile of several processes.
  void name_loops() {
    for (Loop& loop : loops_) loop.facts.process = name();
  }
  bool has_notice(Notice notice) const { return process_.notices.contains(notice); }
  const SyncCosts& waits() const { return waits_; }
  RunSplit split() const;
  /// Of its main loop, selected or not.
  std::size_t step_count() const {
    return main_loop_ ? totals_[scope_of_loop(*main_loop_)].steps_seen : 0;
  }
  bool has_several_lanes() const { return has_several_lanes_; }
  bool was_read_in_parts() const { return parts_ > 1; }

  std::vector<BinHome> add_launches(std::span<const ScopeSteps> scopes, KernelRows& rows,
                                    ProgramProfile& profile) {
    return launches_.finish(process_, places_, scopes, rows, profile);
  }
  const ProfileSpans& spans() const { return spans_; }

 private:
  struct PartLoop {
    FoundLoop found;
    std::vector<TimedStep> steps;
  };

  std::vector<PartLoop> find_loops(const TracePart& part);
  void drop_searches(const TracePart& part, const std::vector<TimedStep>& main,
                     std::vector<PartLoop>& loops) const;
  std::vector<Window> select(const TracePart& part, const std::vector<PartLoop>& loops) const;
  /// Gives the stretches of the GPU's time that it counted.
  std::vector<Window> add_times(const TracePart& part, const std::vector<Window>& windows);
  void add_gains(const TracePart& part, const std::vector<PartLoop>& loops);

  const Trace& trace_;
  const ProcessTrace& process_;
  std::optional<StepRange> steps_;
  HostPlaces places_;
  LaunchNamer namer_;
  StepFinder finder_;
  LaunchTotals launches_;
  SyncCosts waits_;
  std::vector<LoopTotals> totals_{kWholeRun + 1};  ///< By scope.
  std::map<Scope, std::vector<Opportunity>> host_gains_;
  Time simulated_run_{};  ///< The length of the part whose gains stand for the whole run's.
  std::optional<std::size_t> main_loop_;
  std::vector<Loop> loops_;
  ProfileSpans spans_;
  std::size_t parts_ = 0;
  bool has_several_lanes_ = false;
  // What the split needs.
  Time complete_until_ = Time::max();
  Window worked_{Time::max(),
                 Time::min()};   ///< From the first selected work to the end of the last.
  Time work_end_ = Time::min();  ///< Of all parts so far, selected or not.
  Time last_call_ = Time::min();
  Time first_call_ = Time::max();
  Time length_{};
  Time busy_{};
  Time kernel_time_{};
};

}  // namespace syncscope::trace
