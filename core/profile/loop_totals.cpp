#include "core/profile/loop_totals.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/statistics/statistics.h"

namespace syncscope::trace {
namespace {

constexpr std::size_t kMostSlowSteps = 5;
using Steps = std::vector<TimedStep*>;

/// The lower quartile, the median and the upper quartile.
std::array<Time, 3> quartiles_of(const Steps& steps) {
  std::vector<Time> times;
  times.reserve(steps.size());
  for (const TimedStep* step : steps) times.push_back(step->time());
  const auto at = [&](std::ptrdiff_t quarters) {
    return times.begin() + (std::ssize(times) - 1) * quarters / 4;
  };
  std::ranges::nth_element(times, at(2));
  std::nth_element(times.begin(), at(1), at(2));
  const Time median = *at(2);
  const Time lower = *at(1);
  std::nth_element(at(2), at(3), times.end());
  return {lower, median, *at(3)};
}

void drop_warm_up(Steps& steps) {
  constexpr std::size_t kEnough = 4;
  if (steps.size() < kEnough || steps.front()->number != 0) return;
  const Time usual = quartiles_of(steps)[1];
  const auto first =
      std::find_if(steps.begin() + 1, steps.begin() + std::ssize(steps) / 4 + 1,
                   [&](const TimedStep* step) { return step->time() <= usual + usual / 4; });
  steps.erase(steps.begin(), first);
}

/// Slow steps that recur are part of the loop's time. One or two alone would only skew its mean.
void drop_lone_slow_steps(Steps& steps, Time slow_from) {
  std::vector<Time> slow;
  for (const TimedStep* step : steps) {
    if (step->time() > slow_from) slow.push_back(step->time());
  }
  std::ranges::sort(slow, std::greater());
  const Time limit = slow.size() > 2 ? 3 * slow[2] : slow_from;
  std::erase_if(steps, [&](const TimedStep* step) { return step->time() > limit; });
}

/// By kernel and line.
std::map<std::pair<NameId, SiteId>, Time> work_in(const TracePart& part, const TimedStep& step) {
  std::map<std::pair<NameId, SiteId>, Time> times;
  for (CallIndex index = step.from; index < step.to; ++index) {
    const SequencedCall& one = part.sequence.calls[index];
    for (const Work* work : part.sequence.work_of(one))
      times[{work->name, one.site}] += work->end - work->start;
  }
  return times;
}

/// The user's frames, the outermost first.
std::vector<Location> lines_at(const ProcessTrace& process, SiteId site) {
  std::vector<Location> lines;
  for (const Frame& frame : calling_frames(process, site))
    lines.insert(lines.begin(), location_of(process, frame));
  return lines;
}

/// Of the function in which a step's stacks part, the line that launches most.
Location location_of_loop(const TracePart& part, const TimedStep& step) {
  std::map<SiteId, std::size_t> sites;
  for (CallIndex index = step.from; index < step.to; ++index)
    sites[part.sequence.calls[index].site] += part.sequence.calls[index].pieces;
  std::map<std::vector<Location>, std::size_t> stacks;
  for (const auto& [site, count] : sites) stacks[lines_at(part.process, site)] += count;
  stacks.erase(std::vector<Location>());
  if (stacks.empty()) return {};
  const std::vector<Location>& first = stacks.begin()->first;
  const auto common = static_cast<std::size_t>(
      std::ranges::mismatch(first, stacks.rbegin()->first).in1 - first.begin());
  std::map<Location, std::size_t> lines;
  for (const auto& [stack, count] : stacks)
    lines[stack[std::min(common, stack.size() - 1)]] += count;
  return std::ranges::max_element(lines, {}, [](const auto& line) { return line.second; })->first;
}

/// The time before a step's first launch also holds the end of the step before. That lies further
/// down in the loop's body.
bool ends_step_before(const TracePart& part, const TimedStep& step, PlaceId place) {
  bool is_before = false;
  CallIndex first = step.from;
  for (; first < step.to; ++first) {
    part.host.visit_before(first, {},
                           [&](PlaceId one, Time) { is_before = is_before || one == place; });
    if (part.sequence.calls[first].call->kind == CallKind::launch) break;
  }
  if (!is_before || first == step.to || step.number == 0) return false;
  const std::vector<Location> own = lines_at(part.process, part.places[place].site);
  const std::vector<Location> launch = lines_at(part.process, part.sequence.calls[first].site);
  const auto [line, other] = std::ranges::mismatch(own, launch);
  return line != own.end() && other != launch.end() && line->path == other->path &&
         line->line > other->line;
}

}  // namespace

std::vector<TimedStep> time_steps(const TracePart& part, const FoundLoop& loop,
                                  std::size_t first_number) {
  std::vector<TimedStep> steps;
  steps.reserve(loop.steps.size());
  for (const FoundStep& found : loop.steps) {
    TimedStep step{found};
    step.number = first_number + steps.size();
    Time first_work = Time::max();
    Time end = Time::min();
    std::uint32_t annotated = 0;
    for (CallIndex index = step.from; index < step.to; ++index) {
      const SequencedCall& one = part.sequence.calls[index];
      if (one.lane != 0 || one.pieces == 0) continue;
      ++step.launches;
      annotated += one.call->is_annotated ? 1 : 0;
      first_work = std::min(first_work, part.sequence.pieces[one.first_piece]->start);
      for (const Work* work : part.sequence.work_of(one)) end = std::max(end, work->end);
    }

    Time start = part.sequence.calls[step.from].call->start;
    if (!steps.empty() && steps.back().to == step.from) {
      start = steps.back().window.to;
    } else if (const std::size_t next = part.busy.first_after(first_work - Time{1});
               next > 0 && step.launches > 0) {
      start = std::min(std::max(start, part.busy.stretches()[next - 1].end), first_work);
    }
    step.window = {start, std::max(start, end)};
    step.busy = part.busy.within(step.window);
    // Annotating slows only the host, and so not a step that keeps the GPU busy.
    step.is_annotated = 16 * annotated > step.launches && step.busy < 0.95 * step.time();
    steps.push_back(step);
  }
  return steps;
}

void LoopTotals::add_steps(TracePart& part, const FoundLoop& loop, std::vector<TimedStep>& steps) {
  is_marked = loop.is_marked;
  has_kernels = loop.has_kernels;
  loop_.range = loop.range;
  Steps chosen;
  for (TimedStep& step : steps) {
    if (part.scopes[step.from] < kWholeRun || part.scopes[step.to - 1] < kWholeRun) continue;
    ++loop_.all_steps;
    if (!step.holds_loop && !step.is_short) chosen.push_back(&step);
  }
  drop_warm_up(chosen);
  const auto is_annotated = [](const TimedStep* step) { return step->is_annotated; };
  if (loop_.count > 0 || std::ssize(chosen) - std::ranges::count_if(chosen, is_annotated) >= 2)
    std::erase_if(chosen, is_annotated);
  slow_from_ = Time::max();
  if (chosen.empty()) return;
  const auto [lower, median, upper] = quartiles_of(chosen);
  slow_from_ =
      std::max({median + median / 2, median + Time{wire::kHostPause}, upper + 3 * (upper - lower)});
  drop_lone_slow_steps(chosen, slow_from_);
  if (loop_.count == 0) loop_.location = location_of_loop(part, *chosen.front());
  for (TimedStep* step : chosen) {
    step->is_steady = true;
    // What the host does long after the last step's work is no part of it.
    const Time over = step->window.to + step->time() + Time{wire::kHostPause};
    for (CallIndex index = step->from;
         index < step->to && part.sequence.calls[index].call->start < over; ++index)
      part.scopes[index] = scope_of_loop(loop.id);
    loop_.is_annotated = loop_.is_annotated || step->is_annotated;
    ++loop_.count;
    add_stretch(step->time(), step->busy);
    times_.add(step->time());
    busy_times_.add(step->busy);
    batches_.add(step->time());
  }
}

void LoopTotals::add_stretch(Time length, Time busy) {
  total_ += length;
  busy_ += busy;
}

void LoopTotals::add_call(const TracePart& part, CallIndex index) {
  const auto add = [&](PlaceId place, Time time) {
    host_times_[static_cast<std::size_t>(part.places[place].activity)] += time;
  };
  const SequencedCall& one = part.sequence.calls[index];
  const Time length = one.call->end - one.call->start;
  const HostActivity activity = part.places[part.host.place_of(index)].activity;
  launches_ += one.pieces;
  // Other threads only help the main one, which is what the steps wait for.
  if (one.lane != 0) return;
  part.host.visit_before(index, {}, add);
  add(part.host.place_of(index), length);
  waits_ += activity == HostActivity::synchronising ? 1 : 0;
  if (activity == HostActivity::launching && one.pieces > 0) launch_calls_.add(length);
}

void LoopTotals::add_idle(PlaceId place, Time time) {
  if (place >= idle_.size()) idle_.resize(place + 1);
  idle_[place] += time;
}

void LoopTotals::describe_slow_steps(const TracePart& part, const std::vector<TimedStep>& steps) {
  const auto first = std::ranges::find_if(steps, &TimedStep::is_steady);
  std::vector<const TimedStep*> slow;
  const TimedStep* usual = nullptr;
  for (const TimedStep& step : std::span(first, steps.end())) {
    if (part.scopes[step.from] < kWholeRun || step.is_short) continue;
    if (step.time() <= slow_from_) {
      usual = step.is_steady ? &step : usual;
    } else if (!step.is_annotated || step.time() > 4 * slow_from_) {
      slow.push_back(&step);
    }
  }
  if (!usual) return;
  loop_.slow_count += slow.size();
  std::ranges::stable_sort(slow, std::greater(), &TimedStep::time);
  for (const TimedStep* step : std::span(slow).first(std::min(slow.size(), kMostSlowSteps)))
    loop_.slowest.push_back(describe(part, *step, *usual));
  std::ranges::stable_sort(loop_.slowest, std::greater(), &SlowStep::time);
  loop_.slowest.resize(std::min(loop_.slowest.size(), kMostSlowSteps));
}

SlowStep LoopTotals::describe(const TracePart& part, const TimedStep& step,
                              const TimedStep& usual) const {
  SlowStep slow{step.number, step.time()};
  const auto longest = [](const auto& times) {
    return *std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; });
  };
  const Time busier = step.busy - usual.busy;
  std::map<PlaceId, Time> idle;
  part.host.visit_idle_in(part.busy, step.window,
                          [&](PlaceId place, Time time, CallIndex) { idle[place] += time; });
  part.host.visit_idle_in(part.busy, usual.window,
                          [&](PlaceId place, Time time, CallIndex) { idle[place] -= time; });
  if (idle.empty() || 2 * busier >= step.time() - usual.time()) {
    auto work = work_in(part, step);
    for (const auto& [key, time] : work_in(part, usual)) work[key] -= time;
    if (work.empty()) return slow;
    const auto [name, site] = longest(work).first;
    if (site != 0) slow.location = part.places.location_of(site);
    slow.difference =
        fmt::format("the GPU is busy for {} longer, most of all in {}", format_duration(busier),
                    abridged(telling_name(part.process.names[name])));
  } else {
    const auto [id, time] = longest(idle);
    const HostPlace& place = part.places[id];
    slow.location = place.location;
    if (ends_step_before(part, step, id)) --slow.number;
    slow.difference = fmt::format("the GPU is idle for {} longer during {}", format_duration(time),
                                  describe_activity({place.activity, {}, place.detail}));
  }
  if (!slow.location.text.empty()) slow.difference += " at " + slow.location.text;
  if (step.launches > usual.launches)
    slow.difference +=
        fmt::format(", and it has {} more {}", format_number(step.launches - usual.launches, 9),
                    step.launches - usual.launches == 1 ? "launch" : "launches");
  return slow;
}

Time LoopTotals::idle_for(HostActivity activity, const HostPlaces& places) const {
  Time time{};
  for (PlaceId place = 0; place < idle_.size(); ++place) {
    if (places[place].activity == activity) time += idle_[place];
  }
  return time;
}

ProgramLoop LoopTotals::finish(const HostPlaces& places) const {
  ProgramLoop loop = loop_;
  loop.is_whole_run = steps_seen == 0;
  // With no steps to say otherwise, compiling is part of starting up.
  const Time total =
      total_ - (loop.is_whole_run ? idle_for(HostActivity::compiling, places) : Time{});
  if (loop.is_whole_run) loop.count = loop.all_steps = total > Time{} ? 1 : 0;
  if (loop.count == 0) return loop;
  const auto count = static_cast<double>(loop.count);
  loop.mean = total / count;
  loop.mean_busy = busy_ / count;
  for (const Time time : host_times_) loop.host_times.emplace_back(time / count);
  loop.waits = static_cast<double>(waits_) / count;
  loop.launches = static_cast<double>(launches_) / count;
  loop.samples = times_.times();
  loop.batches = batches_.means();
  const auto median_or = [](const std::vector<Duration>& times, Duration other) {
    return times.empty() ? other : median_of(times);
  };
  loop.median = median_or(loop.samples, loop.mean);
  loop.busy = median_or(busy_times_.times(), loop.mean_busy);
  loop.launch_call = median_or(launch_calls_.times(), {});
  std::map<std::tuple<HostActivity, Location, std::string>, Duration> causes;
  for (PlaceId id = 0; id < idle_.size(); ++id) {
    const HostPlace& place = places[id];
    if (idle_[id] > Time{} && !(loop.is_whole_run && place.activity == HostActivity::compiling))
      causes[{place.activity, place.location, place.detail}] += idle_[id] / count;
  }
  for (const auto& [key, time] : causes)
    loop.idle.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), time});
  std::ranges::stable_sort(loop.idle, std::greater(), &IdleCause::idle);
  return loop;
}

}  // namespace syncscope::trace
