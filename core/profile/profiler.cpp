#include "core/profile/profiler.h"

#include <algorithm>

#include "core/findings/cuda_call_kinds.h"
#include "core/findings/make_finding.h"
#include "core/findings/profile_kinds.h"
#include "core/model/format.h"
#include "core/profile/path_naming.h"
#include "core/profile/step_findings.h"

namespace syncscope::trace {
namespace {

using Loop = ProcessProfile::Loop;

std::string describe_selection(const Trace& trace, std::optional<StepRange> steps) {
  if (steps)
    return steps->to == SIZE_MAX ? fmt::format("the steps from {} on", steps->from)
                                 : fmt::format("steps {} to {}", steps->from, steps->to - 1);
  const auto into_run = [&](Time time) {
    return format_duration(std::max(time, trace.began) - trace.began);
  };
  if (trace.recorded.to != Time::max())
    return fmt::format("the time from {} to {}", into_run(trace.recorded.from),
                       into_run(trace.recorded.to));
  if (trace.recorded.from != Time::min()) return "the time after " + into_run(trace.recorded.from);
  const bool is_marked = std::ranges::any_of(
      trace.processes, [](const ProcessTrace& one) { return !one.marked.empty(); });
  return is_marked ? "the part that cudaProfilerStart and cudaProfilerStop mark" : "";
}

}  // namespace

void Profiler::add_part(std::size_t process, const ProcessTrace& part) {
  while (processes_.size() <= process) processes_.emplace_back(trace_, processes_.size(), steps_);
  processes_[process].add_part(part, shared_);
}

Analysis Profiler::analyse() && {
  analysis_ = describe_trace(trace_);
  profile_.selection = describe_selection(trace_, steps_);
  find_working_processes();
  analysis_.add_new(shared_.gaps);
  order_processes();
  add_loops();
  add_launches();
  shared_.tables.fill_in(profile_);
  add_findings();
  add_notes();
  add_timeline();
  if (!working_.empty()) analysis_.report.profiles.push_back(std::move(profile_));
  return std::move(analysis_);
}

void Profiler::find_working_processes() {
  for (ProcessProfile& process : processes_) {
    process.finish();
    if (!process.loops().empty()) working_.push_back(&process);
  }
  if (!working_.empty() || profile_.selection.empty() || processes_.empty()) return;
  const std::size_t count = steps_ ? processes_.front().step_count() : 0;
  shared_.gaps.push_back(make_finding(kNothingSelected, "selection"_is(profile_.selection),
                                      "steps"_is(only_if(count > 0, count)),
                                      "no_loop"_is(steps_ && count == 0)));
}

/// The one that keeps its GPU busiest leads, and the rest follow by name. Ranks that are about
/// alike keep their order, so that two runs list them alike.
void Profiler::order_processes() {
  std::ranges::stable_sort(working_, {}, [](const ProcessProfile* one) {
    return std::pair(one->name().size(), one->name());
  });
  const auto busy_of = [](const ProcessProfile* one) {
    return one->loops().back().facts.mean_busy;
  };
  const auto busiest = std::ranges::max_element(working_, {}, busy_of);
  const auto leader = std::ranges::find_if(
      working_, [&](const ProcessProfile* one) { return busy_of(one) >= busy_of(*busiest) / 2; });
  if (leader != working_.end()) std::rotate(working_.begin(), leader, leader + 1);
}

/// A process's whole run stands for its steps if it has none.
void Profiler::add_loops() {
  for (const bool is_main : {true, false}) {
    for (ProcessProfile* process : working_) {
      if (working_.size() > 1) process->name_loops();
      for (const Loop& loop : process->loops()) {
        if (is_main != (!loop.facts.is_whole_run || process->loops().size() == 1)) continue;
        scopes_[process].push_back({loop.scope, profile_.loops.size(), loop.facts.count});
        profile_.loops.push_back(loop.facts);
        if (is_main) judged_.push_back(&loop);
      }
    }
  }
}

void Profiler::add_findings() {
  std::vector<Finding>& findings = analysis_.findings;
  std::ranges::move(step_findings(judged_, profile_), std::back_inserter(findings));
  if (!working_.empty()) {
    const ProcessProfile& leader = *working_.front();
    AuditReport& report = analysis_.report;
    report.splits.push_back(leader.split());
    report.waits = leader.waits().costs(leader.loops().front().scope);
    if (auto free = free_waits(report.waits, report.splits.back(), findings))
      findings.push_back(*std::move(free));
  }
  for (Finding& finding : shared_.findings.findings()) {
    const auto says_it = [&](const Finding& other) {
      return other.id == finding.id && other.occurrence && finding.occurrence &&
             other.occurrence->location == finding.occurrence->location;
    };
    if (!finding.is(kLargePageableCopy) ||
        (profile_.selection.empty() && std::ranges::none_of(findings, says_it)))
      findings.push_back(std::move(finding));
  }
}

void Profiler::add_notes() {
  std::vector<std::string>& notes = analysis_.report.notes;
  Duration paused{};
  for (const ProcessTrace& process : trace_.processes) {
    for (const Pause& pause : process.pauses) paused += pause.end - pause.start;
  }
  if (paused > Duration{})
    notes.push_back(fmt::format(
        "The program was paused for {} to capture launches. That is left out of these times, but "
        "not of those that it prints. The GPU finishes its queued work before each pause.",
        format_duration(paused)));
  if (std::ranges::any_of(working_,
                          [](const auto* one) { return one->has_notice(Notice::python_unhooked); }))
    notes.emplace_back(
        "The script's source lines were not recorded. That needs CPython with ctypes and the "
        "global interpreter lock, started without -E, -I or -S, and with PYTHONPATH kept.");
  if (shared_.timeline.is_full())
    notes.push_back(fmt::format(
        "The timeline ends where it reached {}. The tables and findings cover the whole run.",
        format_bytes(kLargestTimeline)));
  if (working_.empty()) return;
  if (working_.size() > 1)
    notes.push_back(fmt::format(
        "{} processes used the GPU, and each has its own steps. Counts and totals are of them "
        "all. Times in a step and the costs of synchronisations are those of {}.",
        working_.size(), working_.front()->name()));
  if (working_.front()->has_several_lanes())
    notes.emplace_back(
        "Several threads queue GPU work. How they wait for each other is not recorded, so the "
        "costs of their synchronisations are rough.");
  if (working_.front()->was_read_in_parts())
    notes.emplace_back(
        "The whole run is counted. Costs and gains were simulated on about its first million "
        "launches.");
  notes.emplace_back(
      "These times were measured under the profiler, which slows each CUDA call a little. The "
      "cost of a synchronisation is the time saved by removing only that one, if the GPU has "
      "room for the work that could then overlap.");
}

void Profiler::add_launches() {
  KernelRows rows;
  std::vector<WorkLabel> labels;
  for (ProcessProfile& process : processes_) {
    const std::vector<BinHome> homes = process.add_launches(scopes_[&process], rows, profile_);
    for (const auto& [label, bin] : process.spans().work_labels())
      labels.push_back({label, homes[bin]});
  }
  analysis_.rows = rows.named_rows();
  name_paths(profile_.paths, analysis_.rows, labels, shared_.timeline.timeline());
  for (const KernelRows::NamedRow& row : analysis_.rows) {
    analysis_.report.kernels.push_back(row.tally);
    analysis_.points.push_back(row.point());
  }
}

void Profiler::add_timeline() {
  Timeline& timeline = analysis_.timeline = std::move(shared_.timeline.timeline());
  timeline.id = kProfileTimeline;
  timeline.title = "The program's CUDA calls, GPU work and idle time";
  timeline.source = "CUPTI";
  for (std::size_t number = 0; number < processes_.size(); ++number) {
    const ProcessProfile& process = processes_[number];
    if (!working_.empty() && &process == working_.front()) timeline.main_process = number;
    for (const ScopeSteps& loop : scopes_[&process]) {
      if (const auto lane = process.spans().step_lanes().find(loop.scope);
          lane != process.spans().step_lanes().end())
        timeline.lanes[lane->second].loop = loop.loop;
    }
  }
}

}  // namespace syncscope::trace
