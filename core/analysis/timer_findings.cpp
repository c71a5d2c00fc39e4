#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/analysis/findings.h"
#include "core/analysis/naive_gap.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

void add_naive_gap(const Run& run, const std::vector<CurveSet>& sets,
                   std::vector<Finding>& findings) {
  const auto gap = widest_gap(sets);
  if (!gap || !clearly_above(gap->truth.interval, gap->naive.interval, 2)) return;
  findings.push_back(
      {"naive-timer", Severity::warning, "The naive timer sees only the launch",
       gap_sentence(run, *gap, sets.size() > 1),
       "The call puts the work in a queue and returns. The host's clock is read again before the "
       "work is done, and often before it has begun.",
       "Synchronise before the second reading, or record two events on the work's stream and read "
       "the time between them."});
  findings.back().seen_in = *gap->truth.point;
}

/// Before Hopper, events tick every 1.024 µs. Their readings then lie on that grid.
void add_coarse_clock(const Run& run, std::vector<Finding>& findings) {
  constexpr Duration kCoarseTick{1.024};
  // A tick is 1% of this, and so of no account beyond it.
  constexpr Duration kLongest = 100 * kCoarseTick;
  std::size_t all = 0;
  std::size_t on_grid = 0;
  std::set<long> ticks;
  for (const Point& point : run.points) {
    if (point.timer != "events" && point.timer != "gated" && point.timer != "calibrated") continue;
    for (const Duration sample : point.samples) {
      const double count = sample / kCoarseTick;
      all += sample < kLongest ? 1 : 0;
      if (sample >= kLongest || std::abs(count - std::round(count)) > 0.01) continue;
      ++on_grid;
      ticks.insert(std::lround(count));
    }
  }
  // One value alone lies on it by chance once in 32 times.
  if (!run.start.device.is_gpu || ticks.size() < 2 || on_grid * 10 < all * 7) return;
  findings.push_back(
      {"coarse-clock", Severity::warning, "This GPU's clock is too coarse for short work",
       fmt::format("{} of the events' readings under 100 µs are multiples of 1.024 µs. A median "
                   "can be up to that far off, whatever its interval says.",
                   format_share(static_cast<double>(on_grid) / static_cast<double>(all))),
       "Before Hopper, the clock that stamps events ticks about once a microsecond, and a median "
       "sticks to a tick.",
       "For short work use the graph timer, which times many launches at once. Take no difference "
       "of a microsecond or less for real."});
}

void add_event_overhead(const Run& run, const std::vector<CurveSet>& sets,
                        std::vector<Finding>& findings) {
  for (const CurveSet& set : sets) {
    const Curve* const events = set.by_timer("events");
    const Curve* const truth = set.truest();
    // Round a function that waits, the events read its host code, which has a finding of its own.
    const auto waits = [&](const Examination& seen) {
      return seen.waits && seen.workload == set.workload.name;
    };
    if (!events || !truth || truth == events || std::ranges::any_of(run.examinations, waits))
      continue;
    const Reading& read = events->readings.front();
    const Reading* const real = truth->at(read.x);
    if (!real || !clearly_above(read.interval, real->interval, 1.25)) continue;
    findings.push_back(
        {"event-overhead", Severity::note, "Plain events overstate short work",
         fmt::format("{}: at {} events read {}, and the {} timer {}.", set.workload.title,
                     format_place(set.workload, read.point->at), format_duration(read.time),
                     truth->timer.name, format_duration(real->time)),
         "The first event is stamped while the host is still making the launch, and each event "
         "takes time of its own.",
         fmt::format("For work under about {}, use the calibrated or the graph timer.",
                     format_duration((read.time - real->time) * 20, 1))});
    findings.back().seen_in = *read.point;
    return;
  }
}

}  // namespace

void add_timer_findings(const Run& run, const std::vector<CurveSet>& sets,
                        std::vector<Finding>& findings) {
  add_naive_gap(run, sets, findings);
  add_event_overhead(run, sets, findings);
  add_coarse_clock(run, findings);
}

}  // namespace syncscope
