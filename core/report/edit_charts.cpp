#include "core/report/edit_charts.h"

#include <algorithm>
#include <array>

#include "core/analysis/user_code/user_code_findings.h"
#include "core/report/sweep_chart.h"

namespace syncscope {
namespace {

/// The curves that hold a point. Null if none does.
const CurveSet* set_holding(const std::vector<CurveSet>& sets, const Point* point) {
  const auto found = std::ranges::find_if(
      sets, [&](const CurveSet& set) { return std::ranges::count(set.points, point) > 0; });
  return found != sets.end() && found->truest() ? &*found : nullptr;
}

void add_edit_curves(ChartSet& chart_set, const Run& after, const CurveSet& now,
                     const CurveSet& then, const std::string& earlier, const std::string& later) {
  Chart chart{.id = "edit",
              .title = now.title(),
              .x = x_axis_of(now),
              .y = {"True time", Quantity::time, true},
              .series = {{earlier, Color::grey, Stroke::dashed}, {later, Color::blue}}};
  for (const CurvePoint& reading : then.truest()->readings) {
    if (const std::optional<CurvePoint> placed = placed_on(now, then, reading))
      chart.series[0].vertices.push_back({placed->x, placed->time.count()});
  }
  for (const CurvePoint& reading : now.truest()->readings)
    chart.series[1].vertices.push_back({reading.x, reading.time.count()});
  chart_set.anchor(after, chart.id, later, *now.truest());
  chart_set.charts.push_back(std::move(chart));
}

/// What an edit is to beat, a captured original or a built-in kernel, stands beside it.
void add_edit_bars(ChartSet& chart_set, const Run& after, const std::vector<CurveSet>& sets,
                   const Point& point, const Change& change, const std::string& earlier,
                   const std::string& later) {
  constexpr std::size_t kMostRows = 5;
  Chart chart{.id = "edit", .title = change.title, .x = {"True time", Quantity::time}};
  const std::map<Case, const Point*> edited = fastest_true_points(after);
  for (const CurveSet& set : sets) {
    if (!set.truest() || chart.bars.size() + 2 >= kMostRows) continue;
    const CurvePoint& fixed = set.truest()->readings.back();
    const Case problem = problem_of(after, *fixed.point);
    if (edited.contains(problem) || problem.at != problem_of(after, point).at) continue;
    chart.bars.push_back({set.title(), "", Color::sky, 0, fixed.time.count()});
    chart_set.anchor_row(after, chart.id, set.title(), *fixed.point);
  }
  chart.bars.push_back({earlier, "", Color::grey, 0, change.baseline.value_or(Duration{}).count()});
  chart.bars.push_back({later, "", Color::blue, 0, change.candidate.value_or(Duration{}).count()});
  chart_set.anchor_row(after, chart.id, later, point);
  chart_set.charts.push_back(std::move(chart));
}

void add_edit_ratios(ChartSet& chart_set, const Run& after, std::vector<Change> changes,
                     const std::string& earlier) {
  constexpr std::size_t kMostRatios = 10;
  // In the order of Trend.
  constexpr std::array kColors{Color::grey, Color::green, Color::red, Color::orange, Color::red};
  const bool has_several = std::ranges::any_of(
      changes, [&](const Change& one) { return one.workload != changes.front().workload; });
  Chart chart{.id = "edit-ratios",
              .title = changes.size() > kMostRatios
                           ? fmt::format("{} of {} cases", kMostRatios, changes.size())
                           : "Each case",
              .x = {"Time ÷ " + earlier + "'s", Quantity::ratio, true},
              .marks = {{.label = "±" + format_share(kDefaultThreshold),
                         .x = 1 + kDefaultThreshold,
                         .from_x = 1 - kDefaultThreshold}}};
  changes.resize(std::min(changes.size(), kMostRatios));
  std::ranges::stable_sort(changes, [](const Case& one, const Case& other) { return one < other; });
  const std::map<Case, const Point*> points = fastest_true_points(after);
  for (const Change& change : changes) {
    if (!change.ratio) continue;
    const WorkloadInfo workload = after.workload(change.workload);
    const std::string row = join(
        {has_several ? change.title : "", format_case(workload, workload.problem_in(change.at))},
        ", ");
    const double ratio = change.ratio.value_or(1);
    chart.bars.push_back({row, "", kColors.at(static_cast<std::size_t>(change.trend)),
                          change.ratio_low.value_or(ratio), change.ratio_high.value_or(ratio),
                          ratio, change_words(change)});
    chart_set.anchor_row(after, chart.id, row, *points.at(problem_of(after, change)));
  }
  if (!chart.bars.empty()) chart_set.charts.push_back(std::move(chart));
}

}  // namespace

ChartSet edit_charts(const Run& before, const Run& after, const EditVerdict& verdict,
                     const std::string& earlier, const std::string& later) {
  ChartSet chart_set;
  if (verdict.changes.empty()) return chart_set;
  const Change& first = verdict.changes.front();
  const Case problem = problem_of(after, first);
  const Point* const point = fastest_true_points(after).at(problem);
  const std::vector<CurveSet> sets = curve_sets(after);
  const std::vector<CurveSet> earlier_sets = curve_sets(before);
  const CurveSet* const now = set_holding(sets, point);
  const CurveSet* const then = set_holding(earlier_sets, fastest_true_points(before).at(problem));
  if (now && then && now->truest()->readings.size() > 1) {
    add_edit_curves(chart_set, after, *now, *then, earlier, later);
  } else {
    add_edit_bars(chart_set, after, sets, *point, first, earlier, later);
  }
  if (verdict.changes.size() > 1) add_edit_ratios(chart_set, after, verdict.changes, earlier);
  return chart_set;
}

}  // namespace syncscope
