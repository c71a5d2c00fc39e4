#include "core/profile/process_profile.h"

#include <algorithm>

#include "core/profile/host_gains.h"
#include "core/trace/pauses.h"
#include "core/trace/trace_gaps.h"

namespace syncscope::trace {
namespace {

/// A loop with less of the run's time and of its work is part of setting up.
constexpr double kSmallestLoop = 0.05;

std::pair<Duration, Duration> time_and_busy(const std::vector<TimedStep>& steps) {
  std::pair<Duration, Duration> sums;
  for (const TimedStep& step : steps) {
    if (step.is_long) continue;
    sums.first += step.time();
    sums.second += step.busy;
  }
  return sums;
}

Window overlap_of(Window a, Window b) { return {std::max(a.from, b.from), std::min(a.to, b.to)}; }

}  // namespace

ProcessProfile::ProcessProfile(const Trace& trace, std::size_t number,
                               std::optional<StepRange> steps)
    : trace_(trace),
      process_(trace.processes.at(number)),
      steps_(steps),
      places_(process_),
      spans_(number) {}

void ProcessProfile::add_part(const ProcessTrace& process, SharedTotals& shared) {
  ++parts_;
  places_.fit_sites();
  TracePart part(process, namer_, places_);
  shared.findings.add(process, part.queues);
  std::ranges::move(gaps_in(trace_, process, part.queues), std::back_inserter(shared.gaps));
  // Past a gap, the work that is missing would count as an idle GPU.
  complete_until_ = std::min(complete_until_, recorded_until(process, part.queues));
  has_several_lanes_ = has_several_lanes_ || part.sequence.lanes > 1;

  std::vector<PartLoop> loops = find_loops(part);
  const std::vector<Window> windows = select(part, loops);
  const CallIndex complete = part.sequence.first_from(complete_until_);
  for (const Window& window : windows) {
    const CallIndex to = part.sequence.first_from(window.to);
    for (CallIndex index = part.sequence.first_from(window.from); index < to; ++index)
      part.scopes[index] = index < complete ? kWholeRun : kCounted;
  }
  for (auto& [found, steps] : loops) totals_[scope_of_loop(found.id)].add_steps(part, found, steps);
  const std::vector<Window> worked = add_times(part, windows);
  for (const auto& [found, steps] : loops) {
    totals_[scope_of_loop(found.id)].describe_slow_steps(part, steps);
    spans_.add_steps(shared.timeline, part, scope_of_loop(found.id), steps);
  }
  spans_.add_part(shared.timeline, part, windows, worked, launches_.add(part, windows));
  shared.tables.add(part, windows);
  if (part.sequence.size() > 0) add_gains(part, loops);
}

std::vector<ProcessProfile::PartLoop> ProcessProfile::find_loops(const TracePart& part) {
  std::vector<PartLoop> loops;
  if (part.sequence.pieces.empty()) return loops;
  const Window whole{part.busy.stretches().front().start, part.busy.stretches().back().end};
  for (FoundLoop& found : finder_.find(part.process, part.sequence, places_)) {
    totals_.resize(std::max<std::size_t>(totals_.size(), scope_of_loop(found.id) + 1));
    LoopTotals& totals = totals_[scope_of_loop(found.id)];
    std::vector<TimedStep> steps = time_steps(part, found, totals.steps_seen);
    const auto [time, busy] = time_and_busy(steps);
    const double share =
        std::max(time / std::max(whole.to - whole.from, Time{1}),
                 found.has_kernels ? busy / std::max(part.busy.within(whole), Time{1}) : 0);
    if (!found.is_marked && totals.steps_seen == 0 && share < kSmallestLoop) continue;
    totals.steps_seen += steps.size();
    found.steps.clear();
    loops.push_back({std::move(found), std::move(steps)});
  }
  const auto main = std::ranges::max_element(loops, {}, [](const PartLoop& loop) {
    return std::tuple(loop.found.is_marked, loop.found.has_kernels,
                      time_and_busy(loop.steps).first);
  });
  if (!main_loop_ && main != loops.end()) {
    main_loop_ = main->found.id;
    drop_searches(part, main->steps, loops);
  }
  for (PartLoop& loop : loops) {
    for (TimedStep& step : loop.steps) {
      step.holds_loop =
          step.is_long && std::ranges::any_of(loops, [&](const PartLoop& other) {
            const auto next =
                std::ranges::upper_bound(other.steps, step.from, {}, &TimedStep::from);
            return &other != &loop && next != other.steps.end() && next->from < step.to;
          });
    }
  }
  return loops;
}

/// A library that times its algorithms does so in the main loop's first steps, at the same lines.
void ProcessProfile::drop_searches(const TracePart& part, const std::vector<TimedStep>& main,
                                   std::vector<PartLoop>& loops) const {
  std::set<SiteId> sites;
  const TimedStep& usual = main[main.size() / 2];
  for (CallIndex index = usual.from; index < usual.to; ++index)
    sites.insert(part.sequence.calls[index].site);
  sites.erase(0);
  const CallIndex warm = main[std::min<std::size_t>(main.size() - 1, 2)].from;
  std::erase_if(loops, [&](const PartLoop& loop) {
    return loop.found.id != main_loop_ && loop.steps.back().to <= warm &&
           sites.contains(part.sequence.calls[loop.steps.back().from].site);
  });
}

/// The flags take the place of the program's own cudaProfilerStart and cudaProfilerStop.
std::vector<Window> ProcessProfile::select(const TracePart& part,
                                           const std::vector<PartLoop>& loops) const {
  if (!steps_)
    return trace_.recorded == Window{} && !part.process.marked.empty()
               ? part.process.marked
               : std::vector{trace_.recorded};
  Window window{Time::max(), Time::min()};
  const auto start_of = [&](CallIndex index) {
    return index < part.sequence.size() ? part.sequence.calls[index].call->start : Time::max();
  };
  for (const auto& [found, steps] : loops) {
    for (const TimedStep& step : steps) {
      if (found.id == main_loop_ && steps_->holds(step.number))
        window = {std::min(window.from, start_of(step.from)), start_of(step.to)};
    }
  }
  return window.from < window.to ? std::vector{window} : std::vector<Window>();
}

std::vector<Window> ProcessProfile::add_times(const TracePart& part,
                                              const std::vector<Window>& windows) {
  std::vector<Window> worked;
  const BusyTime kernels = part.sequence.busy_time(CallSequence::Of::kernels);
  const auto add_idle = [&](PlaceId place, Time time, CallIndex next) {
    totals_[kWholeRun].add_idle(place, time);
    if (part.scopes[next] > kWholeRun) totals_[part.scopes[next]].add_idle(place, time);
  };
  CallIndex index = 0;
  const auto pass_calls_before = [&](Time time) {
    for (; index < part.sequence.size() && part.sequence.calls[index].call->start < time; ++index) {
      const SequencedCall& one = part.sequence.calls[index];
      for (const Work* work : part.sequence.work_of(one))
        work_end_ = std::max(work_end_, work->end);
      first_call_ = std::min(first_call_, one.call->start);
      last_call_ = std::max(last_call_, one.call->end);
      const Scope scope = part.scopes[index];

      if (scope >= kWholeRun) totals_[kWholeRun].add_call(part, index);
      if (scope > kWholeRun) totals_[scope].add_call(part, index);
    }
  };
  for (const Window& selected : windows) {
    const Window window = overlap_of(selected, {.to = complete_until_});
    if (window.from >= window.to || part.busy.stretches().empty()) continue;
    pass_calls_before(window.from);
    // The GPU may still be working on what was launched before.
    Window span{std::max(work_end_, window.from)};
    if (work_end_ == Time::min())
      span.from = std::max(span.from, part.busy.stretches().front().start);
    pass_calls_before(window.to);
    span.to = part.sequence.pieces.empty() ? std::min(window.to, part.busy.stretches().back().end)
                                           : work_end_;
    if (span.from >= span.to) continue;
    worked_ = {std::min(worked_.from, span.from), span.to};
    worked.push_back(span);
    length_ += span.to - span.from;
    busy_ += part.busy.within(span);
    kernel_time_ += kernels.within(span);
    part.host.visit_idle_in(part.busy, span, add_idle);
  }
  pass_calls_before(Time::max());
  return worked;
}

void ProcessProfile::add_gains(const TracePart& part, const std::vector<PartLoop>& loops) {
  GainMeter meter(part);
  std::vector<double> steps(totals_.size());
  for (const PartLoop& loop : loops) {
    const Scope scope = scope_of_loop(loop.found.id);
    steps[scope] = static_cast<double>(std::ranges::count_if(loop.steps, &TimedStep::is_steady));
    if (steps[scope] > 0 && !host_gains_.contains(scope))
      host_gains_[scope] = host_opportunities(part, meter, scope, steps[scope]);
  }
  if (host_gains_.empty() && length_ > Time{}) {
    host_gains_[kWholeRun] = host_opportunities(part, meter, kWholeRun, 1);
    simulated_run_ = length_;
  }
  waits_.add(part, meter, steps);
}

void ProcessProfile::finish() {
  totals_[kWholeRun].add_stretch(length_, busy_);
  for (Scope scope = kWholeRun; scope < static_cast<Scope>(totals_.size()); ++scope) {
    if (scope > kWholeRun && totals_[scope].steps_seen == 0) continue;
    Loop loop{scope, totals_[scope].is_marked, totals_[scope].has_kernels,
              totals_[scope].finish(places_), std::move(host_gains_[scope])};
    if (loop.facts.count == 0) continue;
    for (Opportunity& one : loop.opportunities) {
      const double scale = scope == kWholeRun ? Duration(length_) / simulated_run_ : 1;
      one.count *= scale;
      one.spent *= scale;
      // The host can only give the GPU's idle time back.
      one.gain =
          std::min(one.gain * scale, loop.facts.mean - loop.facts.mean_busy + one.copying * scale);
    }
    std::ranges::move(waits_.opportunities_in(scope), std::back_inserter(loop.opportunities));
    loops_.push_back(std::move(loop));
  }
  // What repeats only while it is annotated, as a search for an algorithm does, is a warm-up.
  if (std::ranges::any_of(loops_, [](const Loop& loop) {
        return !loop.facts.is_whole_run && !loop.facts.is_annotated;
      }))
    std::erase_if(loops_,
                  [](const Loop& loop) { return loop.facts.is_annotated && !loop.is_marked; });
  std::ranges::stable_sort(loops_, std::greater(), [](const Loop& loop) {
    return std::tuple(!loop.facts.is_whole_run, loop.is_marked, loop.has_kernels,
                      loop.facts.total());
  });
  // A slow first step can be all that made a loop seem large, as when weights are initialised.
  const auto is_slight = [&](const Loop& loop) {
    const auto part_of = [&](Duration ProgramLoop::*mean) {
      return loop.facts.*mean * static_cast<double>(loop.facts.count) /
             (loops_.front().facts.*mean * static_cast<double>(loops_.front().facts.count));
    };
    return !loop.is_marked && !loop.facts.is_whole_run &&
           std::max(part_of(&ProgramLoop::mean), part_of(&ProgramLoop::mean_busy)) <
               kSmallestLoop / 2;
  };
  if (!loops_.empty())
    loops_.erase(std::remove_if(loops_.begin() + 1, loops_.end(), is_slight), loops_.end());
}

RunSplit ProcessProfile::split() const {
  const bool is_whole = !steps_ && trace_.recorded == Window{} && process_.marked.empty();
  const Time loading = totals_[kWholeRun].idle_for(HostActivity::compiling, places_);
  RunSplit split{loading, kernel_time_, busy_ - kernel_time_, length_ - busy_ - loading,
                 waits_.cost_of_all()};
  split.is_partial = !is_whole || complete_until_ != Time::max();
  if (!is_whole) return split;
  Window run{trace_.began, without_pauses(process_, trace_.ended)};
  // A program may have a clock of its own, as in a time namespace.
  if (worked_.from < run.from || worked_.from - run.to > std::chrono::seconds(1))
    run = {first_call_, last_call_};
  split.start_up += std::max(worked_.from - std::min(run.from, first_call_), Time{});
  split.idle +=
      std::max(std::min(std::max(run.to, last_call_), complete_until_) - worked_.to, Time{});
  return split;
}

}  // namespace syncscope::trace
