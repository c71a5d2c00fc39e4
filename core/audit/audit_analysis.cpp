#include "core/audit/audit_analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <set>

#include "core/audit/accepted_places.h"
#include "core/audit/call_ledger.h"
#include "core/audit/callers.h"
#include "core/audit/timer_ledger.h"
#include "core/audit/timer_survey.h"
#include "core/audit/trace_notes.h"
#include "core/audit/trace_timeline.h"
#include "core/model/format.h"
#include "core/statistics/statistics.h"

namespace syncscope::audit {
namespace {

std::vector<KernelTally> tally_kernels(const Trace& trace) {
  std::map<std::string, std::vector<Duration>> times;
  for (const ProcessTrace& process : trace.processes) {
    std::vector<std::vector<Duration>*> by_name(process.names.size());
    for (const Work& work : process.work) {
      if (work.kind != WorkKind::kernel || !work.has_ended()) continue;
      if (!by_name[work.name]) by_name[work.name] = &times[short_name(process.names[work.name])];
      by_name[work.name]->emplace_back(work.end - work.start);
    }
  }
  std::vector<KernelTally> kernels;
  kernels.reserve(times.size());
  for (const auto& [name, each] : times)
    kernels.push_back({name, each.size(), std::reduce(each.begin(), each.end()), median_of(each)});
  std::ranges::stable_sort(kernels, std::greater(), &KernelTally::total);
  return kernels;
}

}  // namespace

Analysis analyse_trace(const Trace& trace, const std::vector<std::string>& ignored) {
  Analysis analysis;
  AuditReport& report = analysis.report;
  TimerLedger timers;
  CallLedger calls;
  std::vector<ProcessView> views;
  views.reserve(trace.processes.size());
  bool is_whole = true;
  bool lacks_lines = false;
  std::set<std::string> sources;
  for (const ProcessTrace& process : trace.processes) {
    ProcessView& view = views.emplace_back(ProcessView{&process, thread_queues(process)});
    const SurveyOutcome survey = survey_timers(trace, view, timers);
    is_whole = is_whole && survey.is_whole;
    lacks_lines = lacks_lines || survey.lacks_lines;
    report.work += survey.work;
    report.untimed += survey.untimed;
    calls.add(process, view.queues);
    sources.merge(own_sources(process));
    if (report.device.empty()) report.device = process.device;
    if (!process.tracing_error.empty())
      analysis.error = "the GPU's work could not be traced: " + process.tracing_error + ".";
  }
  analysis.findings = timers.findings();
  std::ranges::move(calls.findings(), std::back_inserter(analysis.findings));
  report.timers = timers.timers();
  report.kernels = tally_kernels(trace);
  report.notes = notes_on(trace);
  report.sources = {sources.begin(), sources.end()};

  accept_places(analysis, trace, ignored);
  for (ProcessView& view : views) {
    for (TimerTrack& track : view.timers) {
      if (track.verdict == Soundness::wrong && analysis.accepted.contains(track.place))
        track.verdict = Soundness::ignored;
    }
  }
  TraceTimeline shown = timeline_of(views);
  analysis.timeline = std::move(shown.timeline);
  if (lacks_lines) report.notes.emplace_back("Compile with -g to see files and lines.");
  if (!is_whole) report.notes.emplace_back("The timers nest too deeply for all to be checked.");
  if (!shown.is_whole) {
    report.notes.push_back(fmt::format(
        "The timeline shows a stretch of {} spans. The tables and findings cover the whole run.",
        format_count(kMostSpans)));
  }
  return analysis;
}

}  // namespace syncscope::audit
