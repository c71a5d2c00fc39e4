#include "core/analysis/naive_gap.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/link_rules.h"
#include "core/findings/make_finding.h"
#include "core/findings/timer_kinds.h"

namespace syncscope {

std::string describe_point(const Run& run, const CurveSet& set, const CurvePoint& reading,
                           bool name_it) {
  const std::string at = describe_location(run, set.workload, reading.point->at);
  if (at.empty()) return set.workload.title + ":";
  return name_it ? fmt::format("{}: at {}", set.workload.title, at) : "At " + at;
}

Finding gap_finding(const Run& run, const Gap& gap, bool name_it) {
  const WorkloadInfo& workload = gap.set->workload;
  const auto its_case = "case"_is(describe_point(run, *gap.set, gap.truth, name_it));
  const auto ratio = "ratio"_is(as_ratio(gap.factor()));
  const double bytes = gap.truth.point->work.bytes;
  if (!workload.is_bandwidth_test() || bytes <= 0 || gap.factor() <= 2) {
    return make_finding(kNaiveTimerGap, its_case, ratio, "naive_time"_is(gap.naive.time),
                        "true_time"_is(gap.truth.time),
                        "kernel"_is(run.start.device.is_gpu && !workload.is_bandwidth_test()));
  }
  const double apparent = per_second(bytes, gap.naive.time);
  const Ceiling peak = bandwidth_ceiling(run, workload).value_or(Ceiling{});
  return make_finding(
      kNaiveTimerGapOfCopy, "case"_is(describe_point(run, *gap.set, gap.truth, true)), ratio,
      "rate"_is(as_bandwidth(gap.truth.bandwidth())), "apparent_rate"_is(as_bandwidth(apparent)),
      "peak_name"_is(peak.name),
      "peak"_is(only_if(peak.rate > 0 && apparent > peak.rate, as_bandwidth(peak.rate))));
}

bool is_about_timers(const Run& run, const Ranking& ranking) {
  const Plan& plan = run.start.plan;
  const bool is_one_call =
      std::ranges::any_of(plan.kernels, is_python) &&
      std::ranges::all_of(run.points, [](const Point& point) { return point.at.empty(); });
  // Built-in workloads that do different work share a ranking's table, but do not compete.
  const bool ranks_candidates =
      !ranking.empty() &&
      (ranking.featured().no_winner_reason != NoWinnerReason::unlike_work ||
       ranking.candidates.size() > ranking.workloads.size() || !plan.kernels.empty());
  return !plan.explains && !run.job().revisits_case && !is_one_call && !ranks_candidates;
}

std::optional<Gap> widest_gap(const std::vector<CurveSet>& sets) {
  std::optional<Gap> widest;
  for (const CurveSet& set : sets) {
    const Curve* const naive = set.apparent();
    const Curve* const truth = set.truest();
    if (!naive || !truth) continue;
    // A test of latency gives the time of one read among many, which is not what a timer reads.
    if (set.workload.is_bandwidth_test() && truth->readings.back().bandwidth() <= 0) continue;
    for (const CurvePoint& reading : naive->readings) {
      const CurvePoint* const real = truth->at(reading.x);
      if (!real || reading.time <= Duration::zero()) continue;
      const Gap gap{&set, reading, *real};
      if (!widest || gap.factor() > widest->factor()) widest = gap;
    }
  }
  return widest;
}

}  // namespace syncscope
