#include <QCategoryAxis>
#include <QClipboard>
#include <QTabWidget>
#include <QTableView>

#include "tests/ui/gestures.h"
#include "tests/ui/window_fixture.h"
#include "ui/charts/chart_item.h"
#include "ui/charts/labels.h"
#include "ui/charts/legend_item.h"
#include "ui/charts/pens.h"
#include "ui/charts/readout.h"

namespace syncscope {
namespace {

std::vector<std::string> tick_labels(const Axis& axis, double low, double high, int most) {
  std::vector<std::string> labels;
  for (const Tick& tick : ticks_for(
           axis, {position_of(axis, low).value_or(0), position_of(axis, high).value_or(0)}, most)) {
    labels.push_back(tick.label);
  }
  return labels;
}

TEST(Ticks, CarryUnitsAtEveryZoom) {
  EXPECT_THAT(tick_labels({"", Quantity::time, true}, 0.9, 2000, 6),
              ElementsAre("1 µs", "10 µs", "100 µs", "1 ms"));
  EXPECT_THAT(tick_labels({"", Quantity::count, true}, 900, 5e6, 4),
              ElementsAre("4 Ki", "64 Ki", "1 Mi"));
  EXPECT_THAT(tick_labels({"", Quantity::bandwidth}, 0, 110e9, 3),
              ElementsAre("0", "50 GB/s", "100 GB/s"));
  EXPECT_THAT(tick_labels({"", Quantity::time}, 1000.05, 1000.35, 4),
              ElementsAre("1.0001 ms", "1.0002 ms", "1.0003 ms"));
}

TEST(Plot, AZeroOnALogAxisLosesOnlyItself) {
  const Plot plot{{.y = {.log = true}}, {0, 10}, {0, 3}, {0, 0, 400, 300}};
  EXPECT_EQ(plot.visible({{1, 10}, {2, 0}, {3, 100}}), (QList<QPointF>{{1, 1}, {3, 2}}));
}

TEST(Plot, ThinningKeepsASpike) {
  std::vector<Vertex> vertices(100'000);
  for (std::size_t i = 0; i < vertices.size(); ++i)
    vertices[i] = {static_cast<double>(i), i == 54'321 ? 9.0 : 1.0};
  const QList<QPointF> thinned =
      Plot{{}, {0, 100'000}, {0, 10}, {0, 0, 400, 300}}.visible(vertices);
  EXPECT_LT(thinned.size(), 1000);
  EXPECT_TRUE(thinned.contains(QPointF(54'321, 9)));
}

TEST(Plot, LongNamesOfRowsAreCutToTheirRoomAndEachKeepsItsLabel) {
  const std::string half(30, 'w');
  Chart chart;
  const std::vector<std::string> rows{half + "a" + half, half + "b" + half, "short"};
  for (const std::string& row : rows) chart.bars.push_back({row, "", Color::red, 0, 1});
  ChartItem item(current_theme());
  item.set_chart(chart);
  item.place({0, 0, 500, 300}, {0, 1}, {0, 1});
  const QStringList labels =
      qobject_cast<QCategoryAxis*>(item.axes(Qt::Vertical).at(0))->categoriesLabels();
  ASSERT_EQ(labels.size(), 3);
  EXPECT_EQ(labels[0], "short");
  for (const QString& label : labels)
    EXPECT_LE(QFontMetricsF(scaled_font(0.92)).horizontalAdvance(label), item.plotArea().left());
}

TEST_F(Window, AChartZoomsPansGoesBackAndResets) {
  open_run(overlay_run());
  QWidget& view = *charts().viewport();
  const Plot& plot = charts().contents().plot(0);
  const Range whole_x = plot.x;
  const Range whole_y = plot.y;
  const QPoint middle = pixel_of({64 * kKi, 50});

  turn_wheel(view, {middle.x(), pixel_of({1, value_of(plot.chart.y, plot.y.low)}).y() + 12}, 2);
  EXPECT_LT(plot.x.length(), whole_x.length());
  EXPECT_EQ(plot.y, whole_y);
  QTest::keyClick(&charts(), Qt::Key_Backspace);
  EXPECT_EQ(plot.x, whole_x);

  drag(view, pixel_of({1000, 100}), pixel_of({1e6, 10}));
  EXPECT_NEAR(plot.x.low, 3, 0.05);
  EXPECT_NEAR(plot.y.high, 2, 0.05);
  drag(view, middle, middle - QPoint(80, 0), Qt::ShiftModifier);
  EXPECT_GT(plot.x.low, 3.1);
  EXPECT_NEAR(plot.x.length(), 3, 0.1);
  QTest::keyClick(&charts(), Qt::Key_Home);
  EXPECT_EQ(plot.x, whole_x);
}

TEST_F(Window, ChartsOfTheSameQuantityZoomTogether) {
  RunData run = overlay_run();
  run.start.workloads.push_back({.name = "other", .title = "Other", .size_unit = "elements"});
  run.points.push_back(timed_point("other", 100, "events", 7));
  open_run(run);
  click("group-timers");
  const Range whole = charts().contents().plot(1).x;
  QTest::keyClick(&charts(), Qt::Key_Plus);
  EXPECT_NE(charts().contents().plot(1).x, whole);
  EXPECT_EQ(charts().contents().plot(1).x, charts().contents().plot(0).x);
}

TEST_F(Window, TheLegendHidesASeriesAndItsShading) {
  open_run(overlay_run());
  QTest::mouseClick(charts().viewport(), Qt::LeftButton, {}, {40, 12});
  EXPECT_THAT(charts().contents().plot(0).chart.series,
              ElementsAre(Field(&Series::name, "Events (true time)")));
  EXPECT_THAT(charts().contents().plot(0).chart.bands, Each(Field(&Band::color, Color::blue)));
}

TEST_F(Window, APointShowsItsReadoutItsRowAndItsSamples) {
  open_run(overlay_run());
  const QPoint point = pixel_of({16 * kMi, 167.8});
  EXPECT_EQ(charts().readout_at(point).toStdString(),
            "Elements: 16 Mi\n" + legend().at(0) + ": 4 µs\n" + legend().at(1) + ": 167.8 µs");
  QTest::mouseClick(charts().viewport(), Qt::LeftButton, {}, point);
  EXPECT_EQ(part<QTableView>("points").currentIndex().row(), 10);
  part<QTabWidget>("details").setCurrentWidget(&part("distribution"));
  EXPECT_EQ(part<ChartView>("distribution").contents().charts().at(1).series.at(0).vertices.size(),
            3U);
}

TEST_F(Window, TheMetricAndTheScalesCanBeSwitched) {
  open_run(overlay_run());
  click("metric-error");
  click("log-x");
  const Chart& chart = charts().contents().charts().at(0);
  EXPECT_NEAR(chart.series.at(0).vertices.back().y, 4 / 671.1, 1e-5);
  EXPECT_FALSE(chart.x.log);
}

TEST_F(Window, TheTableSortsByValueFiltersAndCopies) {
  open_run(overlay_run());
  auto& table = part<QTableView>("points");
  EXPECT_EQ(table.model()->rowCount(), 12);
  type("filter", "MI");
  EXPECT_EQ(table.model()->rowCount(), 4);
  table.sortByColumn(0, Qt::DescendingOrder);
  table.selectRow(0);
  QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(),
              HasSubstr("\n64 Mi\t4 µs\t671.1 µs\t"));
}

TEST_F(Window, TheTableAndTheButtonsHaveEveryMetricThatTheRunHas) {
  measure({.workloads = {{"saxpy", "1K"}}, .sampling = {.count = 2}});
  const QAbstractItemModel& table = *part<QTableView>("points").model();
  const auto has_column = [&](const MetricKind& metric) {
    for (int column = 0; column < table.columnCount(); ++column) {
      if (table.headerData(column, Qt::Horizontal).toString().toStdString() == metric.title)
        return true;
    }
    return false;
  };
  EXPECT_TRUE(has_column(kind_of(Metric::bandwidth)) && has_column(kind_of(Metric::flop_rate)));
  EXPECT_TRUE(part("metric-flops").isVisible());
  measure({.workloads = {{"copy", "1K"}}, .sampling = {.count = 2}});
  EXPECT_TRUE(has_column(kind_of(Metric::bandwidth)));
  EXPECT_FALSE(has_column(kind_of(Metric::flop_rate)) || part("metric-flops").isVisible());
}

TEST(ChartView, ACrowdedSeriesIsStillDrawn) {
  Series series{"many", Color::red, Stroke::solid, {}};
  for (int i = 0; i < 5000; ++i) series.vertices.push_back({1.0 * i, 1.0 * (i % 100)});
  ChartView view;
  view.resize(600, 400);
  view.set_charts({{.series = {series}}});
  const QImage image = view.grab().toImage();
  int red = 0;
  for (int x = 100; x < 500; ++x)
    red += qRed(image.pixel(x, 200)) > qBlue(image.pixel(x, 200)) + 40 ? 1 : 0;
  EXPECT_GT(red, 50);
}

TEST(Ranges, CloseSizesFillTheChartAndCloseTimesStayFlat) {
  const Axis axis{.log = true};
  EXPECT_NEAR(padded(axis, Direction::x, Range{3, 3.001}).length(), 0.0011, 1e-9);
  EXPECT_NEAR(padded(axis, Direction::y, Range{3, 3.001}).length(), 0.5, 1e-9);
  EXPECT_NEAR(padded(axis, Direction::x, Range{3, 3}).length(), 0.5, 1e-9);
}

TEST_F(Window, TheCrosshairReadsEveryCurveUntilThePointerLeaves) {
  open_run(overlay_run());
  QWidget& view = *charts().viewport();
  const QImage plain = view.grab().toImage();
  const QPoint far_from_any_point = pixel_of({1000, 300});
  EXPECT_THAT(charts().readout_at(far_from_any_point).toStdString(),
              AllOf(StartsWith("Elements: 1 Ki"), HasSubstr(legend().at(0) + ": 4 µs"),
                    HasSubstr(legend().at(1) + ": ")));
  hover(view, far_from_any_point);
  QTest::qWait(900);
  EXPECT_NE(view.grab().toImage(), plain);
  QEvent leave(QEvent::Leave);
  QApplication::sendEvent(&view, &leave);
  EXPECT_EQ(view.grab().toImage(), plain);
}

TEST(Readout, ACurveWithOtherSizesSaysWhereItIsRead) {
  const Plot plot{{.x = {"n"},
                   .series = {{.name = "a", .vertices = {{2, 1}, {8, 3}}},
                              {.name = "b", .vertices = {{1, 5}, {5, 6}}}}},
                  {0, 10},
                  {0, 10},
                  {0, 0, 100, 100}};
  EXPECT_EQ(readout(plot, {21, 5}).text(), "n: 2\na: 1\nb: 5 at 1");
}

TEST(Labels, KeepClearOfCurvesAndOfEachOther) {
  const QFontMetricsF metrics(scaled_font(1));
  Plot plot{{.marks = {{.label = "knee", .x = 5}, {.label = "cache", .x = 5.1}}},
            {0, 10},
            {0, 10},
            {0, 0, 400, 400}};
  const std::vector<PlacedLabel> alone = place_labels(plot, metrics);
  ASSERT_EQ(alone.size(), 2U);
  EXPECT_FALSE(alone[0].box.intersects(alone[1].box));
  EXPECT_LT(alone[0].box.top(), 10);

  plot.chart.series = {{.vertices = {{0, 9.7}, {10, 9.7}}}};
  EXPECT_THAT(
      place_labels(plot, metrics),
      AllOf(testing::SizeIs(2),
            Each(Field(&PlacedLabel::box, testing::Property(&QRectF::top, testing::Gt(12))))));
  plot.chart.series[0].stroke = Stroke::filled;
  EXPECT_THAT(place_labels(plot, metrics), IsEmpty());
}

TEST(Labels, ABarsValueStepsPastALineAndStaysInThePlot) {
  const Plot plot{{.marks = {{.label = "peak", .x = 5.2}},
                   .bars = {{.row = "a", .to = 5, .label = "five units"},
                            {.row = "b", .to = 90, .label = "ninety units"}}},
                  {0, 10},
                  {0, 1},
                  {0, 0, 400, 400}};
  const std::vector<PlacedLabel> labels = place_labels(plot, QFontMetricsF(scaled_font(1)));
  EXPECT_GT(labels.at(0).box.left(), plot.pixel_of_x(5.2));
  EXPECT_TRUE(labels.at(1).is_on_bar && plot.area.contains(labels.at(1).box));
}

}  // namespace
}  // namespace syncscope
