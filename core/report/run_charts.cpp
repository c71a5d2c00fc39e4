#include "core/report/run_charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/model/errors.h"
#include "core/report/heat_map.h"
#include "core/report/kernel_charts.h"
#include "core/report/sweep_chart.h"

namespace syncscope {
namespace {

/// The other run's set of the same workload. Two runs of one workload each belong together
/// whatever their names, since that is how a table or a renamed kernel is held against a run.
const CurveSet* counterpart_of(const CurveSet& set, bool alone,
                               const std::vector<CurveSet>& others) {
  const auto same = std::ranges::find_if(others, [&](const CurveSet& other) {
    return other.workload.name == set.workload.name && other.held == set.held;
  });
  if (same != others.end()) return &*same;
  return alone && others.size() == 1 ? &others.front() : nullptr;
}

/// Of a workload's configurations only the fastest gets a chart of its timers.
std::vector<const CurveSet*> sets_to_chart(const std::vector<CurveSet>& sets,
                                           const Ranking& ranking) {
  std::map<std::string, Coordinates> best;
  if (!ranking.empty()) {
    for (const RankedCase& ranked : ranking.featured().ranked_cases)
      best.emplace(ranked.candidate.workload, ranked.candidate.at);
  }
  std::vector<const CurveSet*> charted;
  for (const CurveSet& set : sets) {
    const auto fastest = best.find(set.workload.name);
    const auto is_charted = [&](const auto& entry) {
      const Role role = set.workload.role_of(entry.first);
      // Pairs of GPUs have their table, and could be dozens of charts.
      if (role == Role::placement) return entry.first != "from";
      return role != Role::tuning || fastest == best.end() ||
             !fastest->second.contains(entry.first) ||
             fastest->second.at(entry.first) == entry.second;
    };
    if (!set.curves.empty() && std::ranges::all_of(set.held, is_charted)) charted.push_back(&set);
  }
  return charted;
}

void add_timer_charts(ChartSet& chart_set, const Run& run, std::vector<const CurveSet*> sets,
                      const ChartChoice& choice, const std::vector<Overlay>& overlays) {
  constexpr std::size_t kMostCharts = 48;
  if (sets.size() > kMostCharts) {
    chart_set.omitted = fmt::format("{} of {} charts", kMostCharts, sets.size());
    sets.resize(kMostCharts);
  }
  std::vector<std::vector<CurveSet>> others;
  others.reserve(overlays.size());
  for (const Overlay& overlay : overlays) others.push_back(curve_sets(*overlay.run, choice.x));
  for (const CurveSet* set : sets) {
    Chart& chart = chart_set.charts.emplace_back(sweep_chart(run, *set, choice.metric));
    for (const Curve& curve : set->curves)
      chart_set.anchor(run, chart.id, series_name(*set, curve), curve);
    for (std::size_t i = 0; i < overlays.size(); ++i) {
      const CurveSet* const other = counterpart_of(*set, sets.size() == 1, others[i]);
      if (!other) continue;
      const bool differs =
          other->workload.title != set->workload.title && other->workload.title != overlays[i].name;
      overlay_curve(chart, *set, *other, choice.metric,
                    overlays[i].name + (differs ? ": " + other->workload.title : ""),
                    overlays[i].color);
    }
  }
}

/// For a run with no axis, whose curves would be single dots: each timer's reading, or each
/// workload's true time.
void add_time_bars(ChartSet& chart_set, const Run& run, const std::vector<const CurveSet*>& sets) {
  const bool is_by_timer = chart_set.group == Grouping::timers;
  for (const CurveSet* set : sets) {
    if (is_by_timer || chart_set.charts.empty())
      chart_set.charts.push_back(
          {.id = is_by_timer ? set->workload.name : "times",
           .title = join({is_by_timer ? set->title() : "", caveat_of(set->launch())}, " · "),
           .x = {"Time", Quantity::time}});
    Chart& chart = chart_set.charts.back();
    for (const Curve& curve : set->curves) {
      if (!is_by_timer && &curve != set->truest()) continue;
      const CurvePoint& reading = curve.readings.back();
      const bool is_apparent = curve.timer.apparent;
      chart.bars.push_back({is_by_timer ? curve.timer.name : set->title(),
                            is_apparent ? series_name(curve.timer) : "The work's time",
                            is_apparent ? Color::orange : Color::blue, 0, reading.time.count()});
      chart_set.anchor_row(run, chart.id, chart.bars.back().row, *reading.point);
    }
  }
}

/// Those of a workload that vary, the one with the most values first.
std::vector<std::string> tuning_axes_of(const Ranking& ranking, const std::string& workload) {
  std::map<std::string, std::set<Value>> values;
  for (const Case& candidate : ranking.candidates) {
    for (const auto& [axis, value] : candidate.workload == workload ? candidate.at : Coordinates())
      values[axis].insert(value);
  }
  std::vector<std::string> axes;
  for (const std::string& axis : ranking.axis_order) {
    if (values[axis].size() > 1) axes.push_back(axis);
  }
  std::ranges::stable_sort(axes, std::greater{},
                           [&](const std::string& axis) { return values[axis].size(); });
  return axes;
}

/// Whether two axes take their values apart, and so span a map.
bool are_crossed(const Ranking& ranking, const std::string& workload, const std::string& a,
                 const std::string& b) {
  std::map<Value, Value> pairs;
  return std::ranges::any_of(ranking.candidates, [&](const Case& candidate) {
    if (candidate.workload != workload || !candidate.at.contains(a) || !candidate.at.contains(b))
      return false;
    return pairs.emplace(candidate.at.at(a), candidate.at.at(b)).first->second !=
           candidate.at.at(b);
  });
}

/// Two tuning axes if it has them, and else its one against the sizes.
std::optional<Chart> map_of(const Run& run, const CurveSet& set, const Ranking& ranking,
                            const ChartChoice& choice) {
  const WorkloadInfo& workload = set.workload;
  std::vector<std::string> axes = tuning_axes_of(ranking, workload.name);
  if (axes.empty()) return std::nullopt;
  std::stable_partition(axes.begin(), axes.end(),
                        [&](const std::string& axis) { return axis != choice.y; });
  std::stable_partition(axes.begin(), axes.end(),
                        [&](const std::string& axis) { return axis == choice.x; });
  const std::string columns = axes.front();
  std::stable_partition(axes.begin(), axes.end(),
                        [&](const std::string& axis) { return axis == choice.y; });
  const auto rows = std::ranges::find_if(axes, [&](const std::string& axis) {
    return are_crossed(ranking, workload.name, columns, axis);
  });
  const bool runs_along_problem = !set.along->axes.empty() &&
                                  workload.role_of(set.along->axes.front()) != Role::tuning &&
                                  ranking.groups.size() > 1;
  if (rows != axes.end() && !(runs_along_problem && set.along->has(choice.x)))
    return heat_map(run, ranking, workload, *rows, {{columns}}, choice.metric);
  if (!runs_along_problem) return std::nullopt;
  return heat_map(run, ranking, workload, axes.front(), *set.along, choice.metric);
}

Grouping usual_grouping(const Run& run, const std::vector<const CurveSet*>& charted) {
  constexpr std::size_t kMostPanels = 4;
  const auto is_of_another = [&](const CurveSet* set) {
    return set->workload.name != charted.front()->workload.name;
  };
  const bool has_truth = std::ranges::any_of(charted, &CurveSet::truest);
  const bool are_several =
      charted.size() > kMostPanels || std::ranges::any_of(charted, is_of_another);
  return run.start.plan.job().has_curves && has_truth && are_several ? Grouping::kernels
                                                                     : Grouping::timers;
}

}  // namespace

ChartChoice resolved_choice(const Run& run, const std::vector<CurveSet>& sets,
                            const Ranking& ranking, ChartChoice choice) {
  if (!has_metric(run, ranking, choice.metric)) choice.metric = Metric::time;
  if (choice.metric == Metric::speedup) choice.group = Grouping::kernels;
  if (!choice.group) choice.group = usual_grouping(run, sets_to_chart(sets, ranking));
  return choice;
}

ChartSet run_charts(const Run& run, const std::vector<CurveSet>& sets, const Ranking& ranking,
                    const ChartChoice& wanted, const std::vector<Overlay>& overlays) {
  const ChartChoice choice = resolved_choice(run, sets, ranking, wanted);
  ChartSet chart_set{.group = choice.group.value_or(Grouping::timers)};
  const bool has_no_axis =
      std::ranges::all_of(run.points, [](const Point& one) { return one.at.empty(); });
  if (has_no_axis && ranking.empty() && overlays.empty() && choice.metric == Metric::time) {
    add_time_bars(chart_set, run, sets_to_chart(sets, ranking));
  } else if (chart_set.group == Grouping::timers) {
    add_timer_charts(chart_set, run, sets_to_chart(sets, ranking), choice, overlays);
  } else if (ranking.groups.size() == 1 && choice.x.empty()) {
    add_ranking_bars(chart_set, run, ranking, choice.metric);
  } else {
    add_kernel_curves(chart_set, run, sets, ranking, choice, overlays);
  }
  std::set<std::string> mapped;
  for (const CurveSet& set : sets) {
    if (ranking.empty() || !mapped.insert(set.workload.name).second) continue;
    if (auto map = map_of(run, set, ranking, choice)) chart_set.charts.push_back(*std::move(map));
  }
  return chart_set;
}

bool has_metric(const Run& run, const Ranking& ranking, Metric metric) {
  if (metric == Metric::speedup) return !ranking.empty();
  return std::ranges::any_of(run.points,
                             [&](const Point& point) { return can_show(metric, point); });
}

void require_drawable(const Run& run, const ChartChoice& choice) {
  std::set<std::string> axes;
  std::set<std::string> tuning;
  for (const CurveSet& set : curve_sets(run)) {
    for (const auto& [axis, value] : set.points.front()->at) {
      axes.insert(axis);
      if (set.workload.role_of(axis) == Role::tuning) tuning.insert(axis);
    }
  }
  if (!choice.x.empty() && !axes.contains(choice.x))
    reject_name("x", choice.x, {axes.begin(), axes.end()});
  if (!choice.y.empty() && !tuning.contains(choice.y))
    reject_name("y (a tuning axis)", choice.y, {tuning.begin(), tuning.end()});
  if (run.points.empty() || has_metric(run, rank(run), choice.metric)) return;
  throw InputError(
      choice.metric == Metric::speedup
          ? "metric: a speed-up needs two workloads or configurations at the same size."
          : fmt::format("metric: no workload of this run counts its {}.",
                        kind_of(choice.metric).needs));
}

}  // namespace syncscope
