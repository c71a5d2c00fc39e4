#include "core/report/run_charts.h"

#include <algorithm>

#include "core/io/svg_chart.h"
#include "core/report/curve_styles.h"
#include "core/report/heat_scale.h"
#include "core/report/report.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

std::vector<Chart> charts_of(const RunData& run, const ChartChoice& choice = {}) {
  return report_of(run, {.x = choice.x}).charts(choice, {}).charts;
}

auto named(const std::string& name) { return Field(&Series::name, name); }

TEST(RunCharts, SeveralKernelsShareAChartAndOneKeepsItsTimers) {
  const RunData run = candidates_run({{"a", {10, 20}}, {"b", {30, 40}}});
  EXPECT_THAT(charts_of(run),
              ElementsAre(Field(&Chart::series, ElementsAre(named("a"), named("b")))));
  EXPECT_THAT(charts_of(run, {Grouping::timers}), SizeIs(2));
  EXPECT_THAT(charts_of(run, {.metric = Metric::speedup}).at(0).series.at(1).vertices,
              ElementsAre(Vertex{1, 1.0 / 3}, Vertex{2, 0.5}));
  EXPECT_THAT(charts_of(overlay_run()).at(0).series,
              ElementsAre(named("Naive host timer (apparent)"), named("Events (true time)")));
}

TEST(RunCharts, AnyAxisCanRunAlongXAndTheRestMakeCurves) {
  RunData run = candidates_run({{"gemm", {}}});
  for (const int k : {8, 16, 32}) {
    for (const Size n : {1U, 2U})
      run.points.emplace_back(timed_point("gemm", n, "events", k)).at["K"] = k;
  }
  EXPECT_THAT(charts_of(run, {Grouping::kernels}).at(0).series, SizeIs(3));
  const Chart chart = charts_of(run, {.group = Grouping::kernels, .x = "K"}).at(0);
  EXPECT_EQ(chart.x.title, "K");
  EXPECT_THAT(chart.series, ElementsAre(named("gemm, n=1"), named("gemm, n=2")));
  EXPECT_THAT(refusal_of([&] { require_drawable(run, {.x = "k"}); }),
              AllOf(StartsWith("x:"), HasSubstr("\"k\"")));
  EXPECT_THAT(refusal_of([&] { require_drawable(run, {.metric = Metric::flop_rate}); }),
              HasSubstr("FLOPs"));
}

TEST(RunCharts, ShapesThatMoveTogetherAreOneCurveWithTheirNames) {
  RunData run = candidates_run({{"gemm", {10, 20}}});
  run.start.plan.axes = {{"M,K", "8x2,8x1"}};
  run.points[0].at = {{"M", 8}, {"K", 2}};
  run.points[1].at = {{"M", 8}, {"K", 1}};
  EXPECT_THAT(charts_of(run),
              ElementsAre(Field(&Chart::x, Field(&Axis::names, ElementsAre("8×2", "8×1")))));
  EXPECT_EQ(report_of(run).table(kPointsSection).header.at(0), "M×K");
}

TEST(RunCharts, TwoTuningAxesMakeAHeatMapWithItsFailures) {
  RunData run = tuning_run();
  run.points[0] = {Case(run.points[0]), "events", Status::failed, "too large"};
  const Chart map = charts_of(run).back();
  EXPECT_THAT(map.x.names, ElementsAre("32", "64", "128"));
  EXPECT_EQ(map.y.title, "BN");
  ASSERT_THAT(map.tiles, SizeIs(6));
  EXPECT_THAT(map.tiles[0].detail, HasSubstr("too large"));
  EXPECT_EQ(std::ranges::count(map.tiles, true, &Tile::marked), 1);
  EXPECT_THAT(map.tiles[4], AllOf(Field(&Tile::marked, true), Field(&Tile::label, "100 µs")));
  EXPECT_EQ(charts_of(run, {.y = "BM"}).back().x.title, "BN");
  EXPECT_THAT(charts_of(run, {Grouping::kernels}).at(0).bars, SizeIs(5));
}

TEST(RunCharts, AHeatMapTellsSmallRatiosAndLargeOnesApartAndItsKeyHasTheirColours) {
  RunData run = tuning_run();
  const std::array ratios{1.25, 1.5, 3.0, 1.0, 30.0, 500.0};
  for (std::size_t i = 0; i < ratios.size(); ++i) run.points[i].summary = around(150 * ratios[i]);
  const Chart map = charts_of(run).back();
  const auto heat_at = [](const std::vector<Tile>& tiles, const char* label) {
    return tiles
        .at(static_cast<std::size_t>(std::ranges::find(tiles, label, &Tile::label) - tiles.begin()))
        .heat;
  };
  const std::vector<Tile> key = heat_key(map);
  EXPECT_NEAR(heat_at(map.tiles, "450 µs"), heat_at(key, "3×"), 1e-9);
  EXPECT_NEAR(heat_at(map.tiles, "4.5 ms"), heat_at(key, "30×"), 1e-9);
  EXPECT_EQ(heat_at(map.tiles, "75 ms"), 1);
  EXPECT_GT(heat_at(key, "30×") - heat_at(key, "3×"), 0.3);
  EXPECT_GT(heat_at(key, "1.5×") - heat_at(key, "1.25×"), 0.1);
  EXPECT_THAT(format_svg(map), AllOf(HasSubstr(kHeatKeyTitle), HasSubstr(">30×<")));
  EXPECT_THAT(format_svg(charts_of(run).front()), Not(HasSubstr(kHeatKeyTitle)));
}

TEST(RunCharts, KernelsByValuesHaveAColourForEachKernelAndAStrokeForEachValue) {
  RunData run = candidates_run({{"a", {}}, {"b", {}}, {"c", {}}});
  for (const char* kernel : {"a", "b", "c"}) {
    for (const int k : {8, 16, 32}) {
      for (const Size n : {1U, 2U})
        run.points.emplace_back(timed_point(kernel, n, "events", k)).at["K"] = k;
    }
  }
  const Chart chart = charts_of(run).at(0);
  ASSERT_THAT(chart.series, SizeIs(9));
  EXPECT_THAT(chart.bands, SizeIs(9));
  for (std::size_t i = 0; i < 9; ++i) {
    EXPECT_EQ(chart.series[i].color, nth_color(i / 3));
    EXPECT_EQ(chart.series[i].stroke, static_cast<Stroke>(i % 3));
  }
  const Chart overlaid = report_of(run).charts({}, {{&run, "before"}}).charts.at(0);
  EXPECT_EQ(std::ranges::count(overlaid.series, Stroke::dotted, &Series::stroke), 9);
  EXPECT_FALSE(overlaid.names_ends);
}

TEST(RunCharts, TheStrokesGoToTheKernelsWhereThereAreMoreValuesThanStrokes) {
  const auto styles = [](int kernels, int values) {
    std::vector<Case> curves;
    curves.reserve(static_cast<std::size_t>(kernels) * static_cast<std::size_t>(values));
    for (int i = 0; i < kernels * values; ++i)
      curves.push_back({std::to_string(i / values), {{"K", i % values}}});
    return grid_styles(curves);
  };
  EXPECT_EQ(styles(2, 5).at(9), (CurveStyle{nth_color(4), Stroke::dashed}));
  EXPECT_THAT(styles(1, 3), IsEmpty());
  EXPECT_THAT(styles(3, 1), IsEmpty());
  EXPECT_THAT(styles(4, 4), IsEmpty());
}

}  // namespace
}  // namespace syncscope
