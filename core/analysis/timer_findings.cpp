#include <algorithm>

#include "core/analysis/findings.h"
#include "core/analysis/naive_gap.h"
#include "core/analysis/ranking.h"
#include "core/findings/make_finding.h"
#include "core/findings/timer_kinds.h"

namespace syncscope {
namespace {

void add_naive_gap(const Run& run, const std::vector<CurveSet>& sets, const Ranking& ranking,
                   std::vector<Finding>& findings) {
  const auto gap = widest_gap(sets);
  if (!gap || !clearly_above(gap->truth.interval, gap->naive.interval, 2) ||
      !is_about_timers(run, ranking))
    return;
  findings.push_back(gap_finding(run, *gap, sets.size() > 1));
  findings.back().seen_in = *gap->truth.point;
}

void add_coarse_clock(const Run& run, std::vector<Finding>& findings) {
  // Beyond a hundred ticks, an error of one is negligible.
  const auto is_short = [](const Point& point) {
    return point.summary && is_coarse(point.tick) && point.summary->median < 100 * point.tick;
  };
  const auto is_blurred = [&](const Point& point) {
    const std::optional<Interval> interval = is_short(point) ? point.summary->interval : Interval{};
    return !interval || interval->high - interval->low > point.tick;
  };
  const auto first = std::ranges::find_if(run.points, is_short);
  if (first == run.points.end()) return;
  const auto blurred = std::ranges::count_if(run.points, is_blurred);
  Duration tick{};
  for (const Point& point : run.points) tick = std::max(tick, point.tick);
  using Kind = KindWith<"tick", "points">;
  findings.push_back(
      make_finding(blurred > 0 ? Kind(kTooFewSamplesForClock) : Kind(kCoarseEventClock),
                   "tick"_is(as_quantity(Quantity::time, tick.count(), 4)), "points"_is(blurred)));
  findings.back().seen_in = blurred > 0 ? *std::ranges::find_if(run.points, is_blurred) : *first;
}

void add_event_overhead(const Run& run, const std::vector<CurveSet>& sets,
                        std::vector<Finding>& findings) {
  for (const CurveSet& set : sets) {
    const Curve* const events = set.by_timer("events");
    const Curve* const truth = set.truest();
    // Events around a function that synchronises time its host code, which has its own finding.
    const auto waits = [&](const TrialResult& seen) {
      return seen.waits && seen.workload == set.workload.name;
    };
    if (!events || !truth || truth == events || std::ranges::any_of(run.trial_results, waits))
      continue;
    const CurvePoint& read = events->readings.front();
    const CurvePoint* const real = truth->at(read.x);
    if (!real || !clearly_above(read.interval, real->interval, 1.25)) continue;
    const Duration short_time = (read.time - real->time) * 20;
    findings.push_back(
        make_finding(kEventsOverstate, "workload"_is(set.workload.title),
                     "at"_is(format_case(set.workload, read.point->at)), "event_time"_is(read.time),
                     "timer"_is(truth->timer.name), "true_time"_is(real->time),
                     "short_time"_is(as_quantity(Quantity::time, short_time.count(), 1))));
    findings.back().seen_in = *read.point;
    return;
  }
}

}  // namespace

void add_timer_findings(const Run& run, const std::vector<CurveSet>& sets, const Ranking& ranking,
                        std::vector<Finding>& findings) {
  add_naive_gap(run, sets, ranking, findings);
  add_event_overhead(run, sets, findings);
  add_coarse_clock(run, findings);
}

}  // namespace syncscope
