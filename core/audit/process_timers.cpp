#include "core/audit/process_timers.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/audit/timer_measurer.h"
#include "core/trace/callers.h"

namespace syncscope::trace {
namespace {

struct MeasuredTimer {
  const FoundTimer* found = nullptr;
  Frame start;
  Frame stop;
  std::vector<Measurement> measurements;
};

/// When each thread started a timer of events.
using EventStarts = std::set<std::pair<std::size_t, Time>>;

EventStarts event_starts(const std::vector<FoundTimer>& timers) {
  EventStarts starts;
  for (const FoundTimer& timer : timers) {
    if (timer.means != TimerSource::events) continue;
    for (const Use& use : timer.uses) starts.emplace(timer.thread, use.from);
  }
  return starts;
}

MeasuredTimer measure_timer(const FoundTimer& found, TimerMeasurer& measurer, SourceReading& source,
                            const EventStarts& events) {
  const auto [start, stop] = ends_of(found.open, found.close);
  MeasuredTimer timer{&found, start, stop};
  for (const Use& use : found.uses) {
    const std::optional<Measurement> timed = measurer.measure(found, use);
    if (!timed) continue;
    timer.measurements.push_back(*timed);
    if (const auto next = events.upper_bound({found.thread, use.from});
        next != events.end() && *next < std::pair(found.thread, use.to))
      timer.measurements.back().holds_timers = true;
  }
  // A thread that runs on its own falls in step now and then.
  if (5 * std::ranges::count_if(timer.measurements, &Measurement::is_handed_over) <
      4 * std::ssize(found.uses))
    std::erase_if(timer.measurements,
                  [](const Measurement& timed) { return timed.is_handed_over; });
  if (start.module != 0 || timer.measurements.empty()) return timer;
  const bool waits = source.waits_by_name(start, stop);
  for (Measurement& timed : timer.measurements) {
    timed.has_waited = timed.has_waited || (waits && !leaves_work_out(timed));
    // A framework fills its pool of memory on the first call.
    if (times_start_up(timed)) timed.start_up += std::exchange(timed.allocation, {});
  }
  return timer;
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

/// Whether a later timer has the work of a cold measurement, warm.
bool is_warm_twin(const MeasuredTimer& other, const Measurement& cold) {
  const Measurement& warm = other.measurements.back();
  if (warm.start <= cold.start || times_start_up(warm) || warm.pieces == 0 || cold.pieces == 0)
    return false;
  const double ratio = (warm.busy / warm.pieces) / (cold.busy / cold.pieces);
  return warm.longest_work == cold.longest_work && ratio > 0.25 && ratio < 4;
}

TimerContext context_of(const MeasuredTimer& timer, const std::vector<MeasuredTimer>& all,
                        SourceReading& source) {
  TimerContext context{timer.found->doubt};
  const auto cold = std::ranges::find_if(timer.measurements, times_start_up);
  if (cold == timer.measurements.end()) return context;
  const bool is_called_first = source.labels_as_first(timer.start);
  const auto explains = [&](const MeasuredTimer& other) {
    const bool is_same_code =
        other.start.file == timer.start.file && other.start.line == timer.start.line;
    return &other != &timer && (is_same_code || is_called_first) && is_warm_twin(other, *cold);
  };
  context.is_cold_on_purpose =
      source.labels_as_start_up(timer.start, timer.stop) || std::ranges::any_of(all, explains);
  context.is_averaged = !timer.found->is_in_library && source.averages_all(timer.start);
  return context;
}

TimerLocation location_of_timer(const ProcessTrace& process, const MeasuredTimer& timer,
                                SourceReading& source, bool needs_fix) {
  // Where one line starts and stops it, as a `with` does, the wait belongs in the code that it
  // calls.
  const bool is_one_line =
      timer.start.file == timer.stop.file && timer.start.line == timer.stop.line;
  const Frame& stop = is_one_line ? timer.found->close.front() : timer.stop;
  Frame next = stop;
  ++next.line;
  return {location_of(process, timer.start), process.names[timer.found->function],
          needs_fix ? source.wait_line(timer.start) : "", location_of(process, stop),
          location_of(process, next)};
}

}  // namespace

TimerCoverage judge_timers(const Trace& trace, ProcessView& view, TimerTotals& totals) {
  const ProcessTrace& process = *view.trace;
  SourceReading source(trace, process);
  const std::vector<Site> own_frames = timing_sites(process, source);
  const std::vector<FoundTimer> found = find_timers(process, view.queues, own_frames);
  TimerMeasurer measurer(process, view.queues, own_frames);
  const EventStarts events = event_starts(found);
  std::vector<MeasuredTimer> timers;
  for (const FoundTimer& one : found) {
    if (MeasuredTimer timer = measure_timer(one, measurer, source, events);
        !timer.measurements.empty())
      timers.push_back(std::move(timer));
  }
  mark_work_timed_apart(timers);
  const auto [work, untimed] = measurer.work_and_untimed();
  TimerCoverage coverage{work, untimed, !measurer.is_exhausted()};
  for (const MeasuredTimer& timer : timers) {
    const Judgement judgement = judge_timer(timer.measurements, context_of(timer, timers, source));
    const TimerLocation location =
        location_of_timer(process, timer, source, judgement.verdict == Soundness::wrong);
    totals.add(process, location, timer.measurements, judgement);
    Track& track =
        view.tracks.emplace_back(Track{location.start, judgement.verdict, timer.found->thread});
    for (const Measurement& timed : timer.measurements)
      track.uses.emplace_back(timed.start, timed.length);
    coverage.lacks_lines = coverage.lacks_lines || timer.start.file == 0;
  }
  return coverage;
}

}  // namespace syncscope::trace
