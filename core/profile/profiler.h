#pragma once

#include <deque>

#include "core/profile/process_profile.h"
#include "core/trace/analysis.h"

namespace syncscope::trace {

/// Adds up the parts of a trace's processes. A copy can be analysed while more parts are to come.
class Profiler {
 public:
  /// It refers to the trace, whose processes must stay where they are.
  Profiler(const Trace& trace, std::optional<StepRange> steps)
      : trace_(trace), steps_(steps), shared_{TimelineWriter(trace.began)} {}

  void add_part(std::size_t process, const ProcessTrace& part);
  /// Those of the timeline so far, which later parts leave as they are.
  std::size_t block_count() const { return shared_.timeline.timeline().blocks.size(); }
  Analysis analyse() &&;

 private:
  void find_working_processes();
  void order_processes();
  void add_loops();
  void add_launches();
  void add_findings();
  void add_notes();
  void add_timeline();

  const Trace& trace_;
  std::optional<StepRange> steps_;
  SharedTotals shared_;
  std::deque<ProcessProfile> processes_;
  // Only the analysis fills in these.
  Analysis analysis_;
  ProgramProfile profile_;
  std::vector<ProcessProfile*> working_;
  std::vector<const ProcessProfile::Loop*> judged_;
  std::map<const ProcessProfile*, std::vector<ScopeSteps>> scopes_;
};

}  // namespace syncscope::trace
