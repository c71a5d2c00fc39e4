#include "core/engine/soak_runner.h"

#include <algorithm>

#include "core/analysis/call_time.h"
#include "core/analysis/curves.h"
#include "core/analysis/ranking.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr std::size_t kMostSoaks = 4;
/// The GPU rests between shorter launches for much of the time.
constexpr Duration kShortestHeavyLaunch{10};

Duration time_of(const Point& point) { return point.summary.value_or(Summary{}).median; }

/// DRAM has a clock of its own, so a lower SM clock hardly slows work that waits for it.
bool waits_for_dram(const Run& run, const Point& point) {
  double bytes = std::max(point.work.bytes, point.work.footprint.value());
  for (const TrialResult& seen : run.trial_results) {
    if (bytes == 0 && static_cast<const Case&>(seen) == point) bytes = seen.arrays.value();
  }
  const double share = per_second(bytes, time_of(point)) / run.start.device.dram_peak.value_or(1);
  // Far more than the peak means that it touches only part of its arrays.
  return share > 0.6 && share < 2;
}

bool may_reach_power_cap(const Run& run, const Point& point) {
  if (!point.sensors || !point.sensors->watts || time_of(point) < kShortestHeavyLaunch)
    return false;
  const WorkloadInfo workload = run.workload(point.workload);
  const bool is_users = workload.family == kUserCodeFamily;
  if (!is_users && workload.limit == Limit::none) return false;
  for (const CallTime& call : call_times(run, point.workload)) {
    if (call.truth && call.truth->at == point.at && call.limit == Bottleneck::host) return false;
  }
  if (!point.sensors->throttling.empty()) return true;
  return is_users ? !waits_for_dram(run, point)
                  : workload.limit == Limit::fp32 || workload.limit == Limit::tensor_cores;
}

/// The featured candidates, the fastest first. With no ranking, each workload's longest case.
std::vector<Point> headline_points(const Run& run, const Ranking& ranking) {
  std::vector<Point> points;
  if (!ranking.empty()) {
    for (const RankedCase& ranked : ranking.featured().contenders())
      points.push_back(*ranked.point);
    return points;
  }
  for (const CurveSet& set : curve_sets(run)) {
    if (!set.truest()) continue;
    const Point& longest = *std::ranges::max(set.truest()->readings, {}, &CurvePoint::time).point;
    if (points.empty() || points.back().workload != longest.workload) points.push_back(longest);
    if (time_of(longest) > time_of(points.back())) points.back() = longest;
  }
  return points;
}

std::optional<Duration> soak_briefly(Rig& rig, const Subject& subject, Duration launch_time) try {
  const std::string name =
      join({subject.workload.info().title, format_coordinates(subject.at)}, " at ");
  rig.emit(Progress{"Soaking " + name, 0, 1});
  const Watchdog::Step step(rig.watchdog(),
                            StepStarted{.activity = "while " + name + " was soaked"});
  const CheckedJob job{subject, rig.prepare(subject), launch_time};
  rig.launch_once(*job.job);
  const Point point =
      rig.measure_sustained(job, std::nullopt, [&](Record record) { rig.emit(std::move(record)); });
  if (!point.sensors || point.sensors->throttling.empty()) return std::nullopt;
  return time_of(point);
} catch (const PointError& error) {
  if (error.ends_run()) throw;
  // So that the report can say that the steady time is not known.
  rig.emit(Soak{subject.as_case()});
  return std::nullopt;
}

}  // namespace

void soak_leaders(Rig& rig, const std::vector<Sweep>& sweeps, const Run& run) {
  if (!run.job().is_ranked || !run.start.device.is_gpu) return;
  const Ranking ranking = rank(run);
  const bool compete =
      !ranking.empty() && ranking.featured().no_winner_reason == NoWinnerReason::none;
  Duration fastest = Duration::max();
  std::size_t soaks = 0;
  for (const Point& point : headline_points(run, ranking)) {
    // A load only slows the rest, so they cannot overtake one that stays this fast.
    if (soaks == kMostSoaks || (compete && time_of(point) >= fastest)) return;
    std::optional<Duration> steady;
    if (may_reach_power_cap(run, point)) {
      ++soaks;
      const Subject subject{*sweep_named(sweeps, point.workload).workload, point.at, point.cache};
      steady = soak_briefly(rig, subject, time_of(point));
    }
    fastest = std::min(fastest, steady.value_or(time_of(point)));
  }
}

}  // namespace syncscope
