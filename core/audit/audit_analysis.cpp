#include "core/audit/audit_analysis.h"

#include <algorithm>
#include <iterator>

#include "core/audit/ignored_locations.h"
#include "core/audit/process_timers.h"
#include "core/findings/make_finding.h"
#include "core/findings/recording_gap_kinds.h"
#include "core/model/format.h"
#include "core/trace/call_findings.h"
#include "core/trace/callers.h"
#include "core/trace/trace_gaps.h"

namespace syncscope::trace {
namespace {

std::vector<Finding> unseen_clocks_in(const ProcessTrace& process) {
  // A helper, such as one of torch.compile's, may start CUDA and give it nothing to time.
  if (process.work.empty()) return {};
  if (process.notices.contains(Notice::not_preloaded)) return {make_finding(kClockReadsUnseen)};
  if (process.notices.contains(Notice::python_unhooked))
    return {make_finding(kPythonClockReadsUnseen)};
  return {};
}

void add_timer_notes(const Trace& trace, const std::set<std::string>& unpaired,
                     bool has_foreign_events, std::vector<std::string>& notes) {
  if (trace.processes.empty()) return;
  if (!unpaired.empty())
    notes.push_back("No timer was checked for the clock reads at " +
                    format_list({unpaired.begin(), unpaired.end()}) +
                    ", because no printed time shows what is subtracted from them.");
  if (trace.has_notice(Notice::output_cut))
    notes.push_back("Only the first " + format_bytes(Bytes{wire::kMostOutput}) +
                    " of a process's output were searched for times.");
  if (has_foreign_events)
    notes.emplace_back(
        "Some pairs of CUDA events were not checked, because they were recorded by a package for "
        "its own use, by two different threads, or by a Python thread other than the main one.");
  notes.emplace_back(
      "These times were measured under the audit, which slows each CUDA call and clock read a "
      "little. It cannot see timers that use rdtsc or a raw system call.");
}

}  // namespace

AuditAnalysis audit_trace(const Trace& trace, const std::vector<std::string>& ignored,
                          std::span<const GpuSample> samples) {
  AuditAnalysis analysis{describe_trace(trace)};
  AuditReport& report = analysis.report;
  TimerTotals timers;
  CallFindings calls;
  KernelRows kernels;
  std::vector<ProcessView> views;
  views.reserve(trace.processes.size());
  bool is_whole = true;
  bool lacks_lines = false;
  bool has_foreign_events = false;
  std::set<std::string> unpaired;
  for (const ProcessTrace& process : trace.processes) {
    ProcessView& view = views.emplace_back(ProcessView{&process, thread_queues(process)});
    analysis.add_new(gaps_in(trace, process, view.queues));
    const std::vector<Finding> unseen_clocks = unseen_clocks_in(process);
    analysis.add_new(unseen_clocks);
    const TimerCoverage coverage = judge_timers(trace, view, samples, timers);
    is_whole = is_whole && coverage.is_whole;
    lacks_lines = lacks_lines || coverage.lacks_lines;
    has_foreign_events = has_foreign_events || coverage.has_foreign_events;
    unpaired.insert(coverage.unpaired.begin(), coverage.unpaired.end());
    // With its clock reads unseen, all of its work would seem to be outside any timer.
    if (unseen_clocks.empty()) {
      report.work += coverage.work;
      report.untimed += coverage.untimed;
    }
    calls.add(process, view.queues);
    kernels.add(process);
  }

  if (!is_whole) analysis.findings.push_back(make_finding(kTimersTooDeep));
  std::ranges::move(timers.findings(), std::back_inserter(analysis.findings));
  std::ranges::move(calls.findings(), std::back_inserter(analysis.findings));
  report.timers = timers.timers();
  report.printed = timers.printed();
  report.kernels = kernels.tallies();
  add_timer_notes(trace, unpaired, has_foreign_events, report.notes);
  const std::set<Location> dropped = ignore_locations(analysis, trace, ignored);
  for (ProcessView& view : views) {
    for (Track& track : view.tracks) {
      if (track.verdict == Soundness::wrong && dropped.contains(track.location))
        track.verdict = Soundness::ignored;
    }
  }
  if (lacks_lines) report.notes.emplace_back("Compile with -g to see files and lines.");
  analysis.timeline = audit_timeline(trace, views);
  return analysis;
}

}  // namespace syncscope::trace
