#include "core/report/audit_figures.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/analysis/curves.h"
#include "core/report/audit_tables.h"
#include "core/report/sweep_figure.h"

namespace syncscope {
namespace {

/// A place may have several verdicts in one run, and a chart has room for one reading there.
AuditReport worst_timers(const AuditReport& report) {
  AuditReport worst;
  std::map<std::tuple<Location, Means, Coordinates>, std::size_t> indices;
  for (const AuditedTimer& timer : report.timers) {
    if (timer.at.empty()) continue;
    const auto [known, is_new] =
        indices.try_emplace({timer.place, timer.means, timer.at}, worst.timers.size());
    if (is_new) worst.timers.push_back(timer);
    if (timer.verdict > worst.timers[known->second].verdict) worst.timers[known->second] = timer;
  }
  std::map<Location, Soundness> verdicts;
  for (AuditedTimer& timer : worst.timers) {
    timer.place.text += " by " + name_of(timer.means);
    verdicts[timer.place] = std::max(verdicts[timer.place], timer.verdict);
  }
  std::stable_partition(worst.timers.begin(), worst.timers.end(), [&](const AuditedTimer& timer) {
    return verdicts[timer.place] == Soundness::wrong;
  });
  for (AuditedTimer& timer : worst.timers)
    timer.place.text += " · " + name_of(verdicts[timer.place]);
  return worst;
}

}  // namespace

std::vector<Figure> audit_figures(const Run& run) {
  if (!run.audit) return {};
  Run sweep{.points = audit_points(worst_timers(*run.audit))};
  sweep.start.plan = run.start.plan;
  for (const Point& point : sweep.points) {
    if (std::ranges::count(sweep.start.workloads, point.workload, &WorkloadInfo::name) == 0)
      sweep.start.workloads.push_back(
          {.name = point.workload, .title = point.workload, .size_unit = "n"});
  }
  std::vector<Figure> figures;
  for (CurveSet& set : curve_sets(sweep)) {
    for (Curve& curve : set.curves) {
      curve.timer =
          curve.timer.name == "true"
              ? TimerKind{.title = "True time", .ink = find_timer("calibrated").ink}
              : TimerKind{.title = "Your timer", .ink = find_timer("naive").ink, .apparent = true};
    }
    figures.push_back(sweep_figure(sweep, set, Metric::time));
  }
  return figures;
}

}  // namespace syncscope
