#include "core/audit/measured_timers.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "core/audit/timer_symptoms.h"

namespace syncscope::trace {
namespace {

/// What the output makes of one use of a timer.
struct UseInOutput {
  const std::string* label = nullptr;
  bool is_printed = false;
  bool is_averaged = false;
};

using UsesInOutput = std::vector<std::vector<UseInOutput>>;  ///< By timer.

/// Series that share a measurement, such as its minimum and its mean, are of one timer.
void mark_printed(const PrintedMatch& match, UsesInOutput& uses) {
  std::vector<int> printed(match.uses.size() + 1);
  std::vector<int> averaged(match.uses.size() + 1);
  for (const ExplainedNumber& number : match.numbers) {
    const int is_mean = is_average(match.formula, number) ? 1 : 0;
    ++printed[number.begin];
    --printed[number.end];
    averaged[number.begin] += is_mean;
    averaged[number.end] -= is_mean;
  }
  std::partial_sum(printed.begin(), printed.end(), printed.begin());
  std::partial_sum(averaged.begin(), averaged.end(), averaged.begin());
  const std::string* label = &match.series->label;
  for (std::size_t i = 0; const UseId id : match.uses) {
    if (const UseInOutput& use = uses[id.timer][id.use]; printed[i++] > 0 && use.label)
      label = use.label;
  }
  for (std::size_t i = 0; i < match.uses.size(); ++i) {
    UseInOutput& use = uses[match.uses[i].timer][match.uses[i].use];
    if (printed[i] > 0)
      use = {use.label ? use.label : label, true, use.is_averaged || averaged[i] > 0};
  }
}

/// A measurement that is not printed, such as a warm-up, goes with the next one that is.
UsesInOutput uses_in_output(const ProgramTimers& found) {
  UsesInOutput uses;
  for (const FoundTimer& timer : found.timers)
    uses.emplace_back(timer.is_candidate ? 0 : timer.uses.size());
  for (const PrintedMatch& match : found.printed.matched) mark_printed(match, uses);
  for (std::vector<UseInOutput>& of_timer : uses) {
    const std::string* label = nullptr;
    const auto spread = [&](UseInOutput& use) {
      use.label = label = use.label ? use.label : label;
    };
    std::for_each(of_timer.rbegin(), of_timer.rend(), spread);
    std::ranges::for_each(of_timer, spread);
  }
  return uses;
}

/// When each thread started a timer of events.
using EventStarts = std::set<std::pair<std::size_t, Time>>;

EventStarts event_starts(const std::vector<FoundTimer>& timers) {
  EventStarts starts;
  for (const FoundTimer& timer : timers) {
    if (timer.means != TimerSource::events || timer.is_candidate) continue;
    for (const Use& use : timer.uses) starts.emplace(timer.thread, use.from);
  }
  return starts;
}

std::vector<Measurement> measure_uses(const FoundTimer& found, TimerMeasurer& measurer,
                                      SourceReading& source, const EventStarts& events) {
  std::vector<Measurement> measurements;
  for (std::size_t index = 0; index < found.uses.size(); ++index) {
    const Use& use = found.uses[index];
    const std::optional<Measurement> timed = measurer.measure(found, use);
    if (!timed) continue;
    measurements.emplace_back(*timed).use = index;
    if (const auto next = events.upper_bound({found.thread, use.from});
        next != events.end() && *next < std::pair(found.thread, use.to))
      measurements.back().holds_timers = true;
  }
  // A thread that runs on its own falls in step now and then.
  if (5 * std::ranges::count_if(measurements, &Measurement::is_handed_over) <
      4 * std::ssize(found.uses))
    std::erase_if(measurements, [](const Measurement& timed) { return timed.is_handed_over; });
  // Buffers are only sampled now and then.
  if (const auto sampled =
          std::find_if(measurements.rbegin(), measurements.rend(),
                       [](const Measurement& timed) { return timed.zeros.buffers > 0; });
      sampled != measurements.rend() &&
      std::ranges::all_of(measurements, [](const Measurement& timed) {
        return timed.zeros.buffers == 0 || runs_on_zeros(timed);
      })) {
    for (const Measurement seen = *sampled; Measurement & timed : measurements) {
      if (timed.longest_work == seen.longest_work) timed.zeros = seen.zeros;
    }
  }
  const auto [start, stop] = ends_of(found.open, found.close);
  if (start.module != 0 || measurements.empty()) return measurements;
  const bool waits = source.waits_by_name(start, stop);
  for (Measurement& timed : measurements) {
    timed.has_waited = timed.has_waited || (waits && !leaves_work_out(timed));
    // A framework fills its pool of memory on the first call.
    if (times_start_up(timed))
      timed.start_up = std::min(timed.start_up + std::exchange(timed.allocation, {}), timed.length);
  }
  return measurements;
}

/// A program that times the same work rightly as well may mean a timer to leave it out. A timer
/// around more work shows that only for a progress bar, which is seldom there for its times.
void mark_work_timed_apart(std::vector<MeasuredTimer>& timers) {
  std::multimap<Time, const Measurement*> whole;
  for (const MeasuredTimer& timer : timers) {
    for (const Measurement& timed : timer.measurements) {
      if (!leaves_work_out(timed)) whole.emplace(timed.work_end, &timed);
    }
  }
  for (MeasuredTimer& timer : timers) {
    for (Measurement& timed : timer.measurements) {
      if (!leaves_work_out(timed)) continue;
      const auto [first, end] = whole.equal_range(timed.work_end);
      timed.is_timed_apart = std::any_of(first, end, [&](const auto& entry) {
        const Measurement& other = *entry.second;
        return timed.means == TimerSource::progress_bar ||
               (other.means == TimerSource::events &&
                (timed.means == TimerSource::events || other.pieces == timed.pieces));
      });
    }
  }
}

/// A launch is timed on purpose if another timer, with no other work, goes on to wait for it.
void mark_waits_timed(std::vector<MeasuredTimer>& timers, const std::vector<FoundTimer>& found,
                      const std::vector<ThreadQueue>& queues) {
  std::multimap<std::pair<std::size_t, const Call*>, const Use*> by_first_call;
  const auto first_call = [&](std::size_t thread, Time from) {
    return std::pair(thread, queues[thread].calls_between(from, Time::max()).data());
  };
  for (const FoundTimer& timer : found) {
    if (timer.is_candidate || timer.means == TimerSource::events) continue;
    for (const Use& use : timer.uses)
      by_first_call.emplace(first_call(timer.thread, use.from), &use);
  }
  for (MeasuredTimer& timer : timers) {
    const std::size_t thread = timer.found->thread;
    for (Measurement& timed : timer.measurements) {
      if (!overhangs(timed) || timed.earlier_work != 0) continue;
      const Time stop = timer.found->uses[timed.use].to;
      const auto only_waits = [&](const auto& entry) {
        return entry.second->to >= timed.work_end &&
               queues[thread].queued_between(stop, entry.second->to).empty();
      };
      for (const Time from : {timed.start, stop}) {
        const auto [first, end] = by_first_call.equal_range(first_call(thread, from));
        timed.is_wait_timed = timed.is_wait_timed || std::any_of(first, end, only_waits);
      }
    }
  }
}

}  // namespace

std::vector<MeasuredTimer> measure_timers(const ProgramTimers& found,
                                          const std::vector<ThreadQueue>& queues,
                                          TimerMeasurer& measurer, SourceReading& source) {
  const UsesInOutput in_output = uses_in_output(found);
  const EventStarts events = event_starts(found.timers);
  std::vector<MeasuredTimer> timers;
  std::map<std::pair<std::size_t, std::string>, std::size_t> by_label;
  const auto key_of = [&](std::size_t timer, std::size_t use) {
    const std::string* const label = in_output[timer][use].label;
    return std::pair(timer, label ? *label : std::string());
  };
  std::vector<std::vector<Measurement>> measured;
  for (const FoundTimer& one : found.timers)
    measured.push_back(one.is_candidate ? std::vector<Measurement>()
                                        : measure_uses(one, measurer, source, events));
  for (std::size_t index = 0; index < found.timers.size(); ++index) {
    const FoundTimer& one = found.timers[index];
    const std::vector<UseInOutput>& uses = in_output[index];
    if (measured[index].empty() && std::ranges::any_of(uses, &UseInOutput::is_printed))
      measured[index] = measurer.waits_for_nothing(one);
    const auto averaged = std::ranges::count_if(uses, &UseInOutput::is_averaged) -
                          std::ranges::count_if(measured[index], [&](const Measurement& timed) {
                            return uses[timed.use].is_averaged;
                          });
    for (Measurement& timed : std::exchange(measured[index], {})) {
      const auto [known, is_new] = by_label.try_emplace(key_of(index, timed.use), timers.size());
      if (is_new) {
        const auto [start, stop] = ends_of(one.open, one.close);
        timers.push_back({&one, start, stop, known->first.second});
      }
      timed.is_printed = uses[timed.use].is_printed;
      timed.is_averaged = uses[timed.use].is_averaged;
      timers[known->second].measurements.push_back(timed);
      if (uses.front().label == uses.back().label)
        timers[known->second].without_work = static_cast<std::size_t>(averaged);
    }
  }
  for (const PrintedMatch& match : found.printed.matched) {
    const UseId last = match.uses[match.numbers.back().end - 1];
    if (const auto known = by_label.find(key_of(last.timer, last.use)); known != by_label.end())
      timers[known->second].matches.push_back(&match);
  }
  mark_work_timed_apart(timers);
  mark_waits_timed(timers, found.timers, queues);
  return timers;
}

}  // namespace syncscope::trace
