#include "core/profile/profile_analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "core/findings/make_finding.h"
#include "core/findings/profile_kinds.h"
#include "core/model/format.h"
#include "core/profile/run_split.h"
#include "core/profile/sync_costs.h"
#include "core/trace/call_findings.h"
#include "core/trace/kernel_rows.h"
#include "core/trace/pauses.h"
#include "core/trace/trace_gaps.h"
#include "core/trace/trace_timeline.h"

namespace syncscope::trace {
namespace {

constexpr std::size_t kMostCostFindings = 5;

std::optional<Fact> share_of_run(Duration cost, const RunSplit& split) {
  if (cost < 0.001 * split.whole()) return {};
  return as_quantity(Quantity::share, cost / split.whole(), 2);
}

Finding located_at(const SyncCost& calls, Finding finding) {
  finding.occurrence = Occurrence{calls.location, calls.count, calls.waited};
  return finding;
}

Finding costly_wait(const SyncCost& wait, const RunSplit& split) {
  return located_at(
      wait, make_finding(kCostlySynchronisation, "location"_is(wait.location), "cost"_is(wait.cost),
                         "share"_is(share_of_run(wait.cost, split)), "call"_is(wait.call),
                         "count"_is(wait.count), "waited"_is(wait.waited)));
}

Finding free_waits(std::span<const CostAtLocation> others, bool are_all, const RunSplit& split) {
  using Kind = KindWith<"locations", "others", "cost", "location", "waited", "gain", "share">;
  const Kind kind = are_all ? Kind(kNoCostlySynchronisation) : Kind(kOtherSynchronisationsAreCheap);
  const SyncCost& longest = std::ranges::max_element(others, {}, [](const CostAtLocation& one) {
                              return one.cost.waited;
                            })->cost;
  return located_at(
      longest, make_finding(kind, "locations"_is(others.size()), "others"_is(!are_all),
                            "cost"_is(others.front().cost.cost), "location"_is(longest.location),
                            "waited"_is(longest.waited), "gain"_is(split.all_waits),
                            "share"_is(share_of_run(split.all_waits, split))));
}

Finding tiny_launches(const CostAtLocation& runs, const RunSplit& split) {
  const SyncCost& cost = runs.cost;
  return located_at(
      cost, make_finding(kTinyLaunches, "location"_is(cost.location), "launches"_is(runs.launches),
                         "count"_is(cost.count), "gain"_is(cost.cost),
                         "share"_is(share_of_run(cost.cost, split))));
}

void add_costs(Analysis& analysis, ProcessView& view, const Trace& trace, Time until) {
  RunSplit& split = analysis.report.splits.emplace_back(
      split_of(*view.trace, view.queues, trace.began,
               std::min(without_pauses(*view.trace, trace.ended), until)));
  split.is_partial = until != Time::max();
  const std::size_t earlier_findings = analysis.findings.size();
  const SyncCosts costs = sync_costs_of(*view.trace, view.queues);
  split.all_waits = costs.all_waits;

  std::span<const CostAtLocation> others = costs.waits;
  for (; !others.empty() && split.is_worth_saying(others.front().cost.cost);
       others = others.subspan(1)) {
    if (analysis.findings.size() - earlier_findings < kMostCostFindings)
      analysis.findings.push_back(costly_wait(others.front().cost, split));
  }
  for (const CostAtLocation& wait : costs.waits) {
    analysis.report.waits.push_back(wait.cost);
    const bool is_costly = split.is_worth_saying(wait.cost.cost);
    view.tracks.push_back({wait.cost.location, is_costly ? "costly" : "free",
                           is_costly ? Tone::bad : Tone::plain, 0, wait.stretches,
                           &wait == costs.waits.data()});
  }
  for (const CostAtLocation& runs :
       std::span(costs.tiny_launches)
           .first(std::min(costs.tiny_launches.size(), kMostCostFindings))) {
    if (!split.is_worth_saying(runs.cost.cost)) break;
    analysis.findings.push_back(tiny_launches(runs, split));
    view.tracks.push_back({runs.cost.location, "tiny launches", Tone::doubtful, 0, runs.stretches});
  }
  if (!others.empty())
    analysis.findings.push_back(free_waits(others, others.size() == costs.waits.size(), split));
}

std::size_t launching_threads(const ProcessView& view) {
  return static_cast<std::size_t>(std::ranges::count_if(view.queues, [](const ThreadQueue& queue) {
    return !queue.queued().empty() && !queue.is_delegate();
  }));
}

}  // namespace

Analysis profile_trace(const Trace& trace) {
  Analysis analysis = describe_trace(trace);
  std::vector<std::string>& notes = analysis.report.notes;
  KernelRows kernels;
  CallFindings calls;
  std::vector<ProcessView> views;
  std::list<ProcessTrace> parts;
  std::map<const ProcessTrace*, Time> ends;
  Duration paused{};
  for (const ProcessTrace& process : trace.processes) {
    ProcessView& view = views.emplace_back(ProcessView{&process, thread_queues(process)});
    kernels.add(process, true);
    for (const Pause& pause : process.pauses) paused += pause.end - pause.start;
    calls.add(process, view.queues);
    analysis.add_gaps(gaps_in(trace, process, view.queues));
    // Past a gap, the work that is missing would count as an idle GPU.
    const Time until = recorded_until(process, view.queues);
    if (until != Time::max())
      view = {&parts.emplace_back(part_before(process, until)), thread_queues(parts.back())};
    ends[view.trace] = until;
  }
  if (paused > Duration{})
    notes.push_back(fmt::format(
        "The program was paused for {} to capture launches. That is left out of these times, but "
        "not of those that it prints. The GPU finishes its queued work before each pause.",
        format_duration(paused)));
  if (trace.has_notice(Notice::python_unhooked))
    notes.emplace_back(
        "The script's source lines were not recorded. That needs CPython with ctypes and the "
        "global interpreter lock, started without -E, -I or -S, and with PYTHONPATH kept.");
  analysis.rows = kernels.named_rows();
  for (const KernelRows::NamedRow& row : analysis.rows) {
    analysis.report.kernels.push_back(row.tally);
    analysis.points.push_back(row.point());
  }

  std::erase_if(views, [](const ProcessView& view) {
    return std::ranges::none_of(view.trace->work, &Work::has_ended);
  });
  if (!views.empty()) {
    ProcessView& busiest = *std::ranges::max_element(
        views, {}, [](const ProcessView& view) { return view.trace->work.size(); });
    add_costs(analysis, busiest, trace, ends.at(busiest.trace));
    if (views.size() > 1)
      notes.push_back(fmt::format(
          "{} processes used the GPU. The kernels of all of them are listed. The breakdown of time "
          "and the costs of synchronisations are for the one that queued the most work.",
          views.size()));
    if (launching_threads(busiest) > 1)
      notes.emplace_back(
          "Several threads queue GPU work. How they wait for each other is not recorded, so the "
          "costs of their synchronisations are rough.");
    notes.emplace_back(
        "These times were measured under the profiler, which slows each CUDA call a little. The "
        "cost of a synchronisation is the time saved by removing only that one, if the GPU has "
        "room for the work that could then overlap.");
  }
  std::ranges::move(calls.findings(), std::back_inserter(analysis.findings));
  add_timeline(analysis, views, kProfileTimeline,
               "The program's CUDA calls, GPU work and synchronisations");
  return analysis;
}

}  // namespace syncscope::trace
