#include "core/races/race_analysis.h"

#include "core/audit/audit_timeline.h"
#include "core/audit/ignored_locations.h"
#include "core/findings/make_finding.h"
#include "core/findings/race_kinds.h"
#include "core/profile/profile_analysis.h"
#include "core/races/race_findings.h"
#include "core/races/race_search.h"
#include "core/races/wait_verdicts.h"
#include "core/trace/call_findings.h"
#include "core/trace/trace_gaps.h"

namespace syncscope::races {
namespace {

/// Work that has no times, such as a free, is shown at its call.
trace::TracedAccess traced(const Program& program, const ProgramAction& action) {
  const trace::Work* const work = program.work_of(action);
  if (work && work->has_ended()) return {.work = work};
  const trace::Call* const call = program.call_of(action);
  return {.thread = action.source->thread,
          .time = call ? trace::Window{call->start, call->end}
                       : trace::Window{trace::Time{action.at}, trace::Time{action.at}}};
}

void add_races(const trace::Trace& trace, const Program& program, trace::ProcessView& view,
               trace::Analysis& analysis) {
  const RaceSearch search = find_races(program);
  trace::add_coverage(analysis.report.coverage, search.coverage);
  for (const auto& [finding, first, earlier, later] : race_findings(trace, program, search.races)) {
    analysis.add_new({finding});
    const Occurrence where = finding.occurrence.value_or(Occurrence{});
    view.races.push_back({{finding.id,
                           {.location = where.other_location, .action = earlier},
                           {.location = where.location, .action = later},
                           finding.severity == Severity::note},
                          traced(program, *first.earlier.action),
                          traced(program, *first.later.action)});
  }
}

/// Of two processes that run one line, the one that needs it more speaks for both.
void merge_waits(std::vector<SyncCost>& all, const std::vector<SyncCost>& of_process) {
  const auto rank = [](const SyncCost& wait) {
    return !wait.verdict                           ? 0
           : wait.verdict == WaitVerdict::needless ? 1
           : wait.verdict == WaitVerdict::unknown  ? 2
                                                   : 3;
  };
  for (const SyncCost& wait : of_process) {
    const auto known = std::ranges::find(all, wait.location, &SyncCost::location);
    if (known == all.end()) {
      all.push_back(wait);
    } else if (rank(wait) > rank(*known)) {
      *known = wait;
    }
  }
}

/// A wait is not needless just because what needs it was not recorded.
void complete_verdicts(trace::Analysis& analysis) {
  const bool is_whole = analysis.is_wholly_recorded();
  std::vector<SyncCost>& waits = analysis.report.waits;
  for (SyncCost& wait : waits) {
    if (wait.verdict && (is_whole || wait.verdict != WaitVerdict::needless)) continue;
    wait.reason = wait.verdict ? "Not all of the run was recorded."
                               : "The wait is part of the call, and cannot be left out.";
    wait.verdict = WaitVerdict::unknown;
  }
  std::erase_if(analysis.findings, [&](const Finding& finding) {
    if (!finding.is(kNeedlessWait)) return false;
    const auto wait = std::ranges::find(waits, finding.occurrence.value_or(Occurrence{}).location,
                                        &SyncCost::location);
    return wait->verdict != WaitVerdict::needless;
  });
}

}  // namespace

trace::AuditAnalysis audit_races(const trace::Trace& trace,
                                 const std::vector<std::string>& ignored) {
  trace::AuditAnalysis analysis{trace::describe_trace(trace)};
  AuditReport& report = analysis.report;
  const std::vector<SyncCost> costs = trace::profile_trace(trace).report.waits;
  report.waits = costs;
  trace::CallFindings calls;
  std::vector<trace::ProcessView> views;
  views.reserve(trace.processes.size());
  for (const trace::ProcessTrace& process : trace.processes) {
    trace::ProcessView& view =
        views.emplace_back(trace::ProcessView{&process, thread_queues(process)});
    analysis.add_new(gaps_in(trace, process, view.queues));
    const bool is_preloaded = !process.notices.contains(trace::Notice::not_preloaded);
    if (!process.work.empty() &&
        (!is_preloaded || process.notices.contains(trace::Notice::python_unhooked)))
      analysis.add_new({make_finding(kRacesUnseen, "script"_is(is_preloaded))});
    calls.add(process, view.queues);
    const Program program(process);
    add_races(trace, program, view, analysis);
    std::vector<SyncCost> waits = costs;
    analysis.add_new(add_verdicts(program, waits));
    merge_waits(report.waits, waits);
  }
  std::ranges::copy_if(calls.findings(), std::back_inserter(analysis.findings),
                       &Finding::is_problem);
  complete_verdicts(analysis);
  ignore_locations(analysis, trace, ignored);
  for (trace::ProcessView& view : views) {
    std::erase_if(view.races, [&](const trace::TracedRace& race) {
      return std::ranges::none_of(analysis.findings, [&](const Finding& finding) {
        return finding.id == race.edge.id && finding.occurrence &&
               finding.occurrence->location == race.edge.later.location &&
               finding.occurrence->other_location == race.edge.earlier.location;
      });
    });
  }
  if (std::ranges::any_of(analysis.findings, [](const Finding& finding) {
        return finding.occurrence && finding.occurrence->location.line == 0;
      }))
    report.notes.emplace_back("Compile with -g to see files and lines.");
  analysis.timeline = audit_timeline(trace, views);
  analysis.timeline.title = "The program's CUDA calls, GPU work and races";
  return analysis;
}

}  // namespace syncscope::races
