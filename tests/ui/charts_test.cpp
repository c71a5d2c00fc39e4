#include <QClipboard>
#include <QTabWidget>
#include <QTableView>
#include <QWheelEvent>

#include "tests/ui/window_fixture.h"
#include "ui/charts/legend_item.h"
#include "ui/charts/timeline_view.h"

namespace syncscope {
namespace {

void turn_wheel(QWidget& widget, QPoint at, int notches) {
  QWheelEvent event(at, widget.mapToGlobal(at), {}, {0, 120 * notches}, Qt::NoButton,
                    Qt::NoModifier, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
}

void drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) {
  QTest::mousePress(&widget, Qt::LeftButton, keys, from);
  QMouseEvent move(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, Qt::LeftButton,
                   keys);
  QApplication::sendEvent(&widget, &move);
  QTest::mouseRelease(&widget, Qt::LeftButton, keys, to);
}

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

TEST_F(Window, AChartZoomsPansGoesBackAndResets) {
  open_run(overlay_run());
  QWidget& view = *charts().viewport();
  const Plot& plot = charts().charts().plot(0);
  const Range whole_x = plot.x;
  const Range whole_y = plot.y;
  const QPoint middle = pixel_of({64 * kKi, 50});

  turn_wheel(view, {middle.x(), pixel_of({1, value_of(plot.figure.y, plot.y.low)}).y() + 12}, 2);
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
  const Range whole = charts().charts().plot(1).x;
  QTest::keyClick(&charts(), Qt::Key_Plus);
  EXPECT_NE(charts().charts().plot(1).x, whole);
  EXPECT_EQ(charts().charts().plot(1).x, charts().charts().plot(0).x);
}

TEST_F(Window, TheLegendHidesASeriesAndItsShading) {
  open_run(overlay_run());
  QTest::mouseClick(charts().viewport(), Qt::LeftButton, {}, {40, 12});
  EXPECT_THAT(charts().charts().plot(0).figure.series, ElementsAre(Field(&Series::name, "Events")));
  EXPECT_THAT(charts().charts().plot(0).figure.bands, Each(Field(&Band::ink, Ink::blue)));
}

TEST_F(Window, APointShowsItsReadoutItsRowAndItsSamples) {
  open_run(overlay_run());
  const QPoint point = pixel_of({16 * kMi, 167.8});
  EXPECT_EQ(charts().readout_at(point).toStdString(),
            "Elements: 16 Mi\nNaive host timer (apparent): 4 µs\nEvents: 167.8 µs");
  QTest::mouseClick(charts().viewport(), Qt::LeftButton, {}, point);
  EXPECT_EQ(part<QTableView>("points").currentIndex().row(), 21);
  part<QTabWidget>("details").setCurrentWidget(&part("distribution"));
  EXPECT_EQ(part<FigureView>("distribution").charts().figures().at(1).series.at(0).vertices.size(),
            3U);
}

TEST_F(Window, TheMetricAndTheScalesCanBeSwitched) {
  open_run(overlay_run());
  click("metric-error");
  click("log-x");
  const Figure& figure = charts().charts().figures().at(0);
  EXPECT_NEAR(figure.series.at(0).vertices.back().y, 4 / 671.1, 1e-5);
  EXPECT_FALSE(figure.x.log);
}

TEST_F(Window, TheTableSortsByValueFiltersAndCopies) {
  open_run(overlay_run());
  auto& table = part<QTableView>("points");
  type("filter", "EVENTS");
  EXPECT_EQ(table.model()->rowCount(), 12);
  table.sortByColumn(1, Qt::DescendingOrder);
  table.selectRow(0);
  QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(),
              HasSubstr("\nadd\t64 Mi\tevents\t671.1 µs\t"));
}

TEST(FigureView, ACrowdedSeriesIsStillDrawn) {
  Series series{"many", Ink::red, Stroke::solid, {}};
  for (int i = 0; i < 5000; ++i) series.vertices.push_back({1.0 * i, 1.0 * (i % 100)});
  FigureView view;
  view.resize(600, 400);
  view.set_figures({{.series = {series}}});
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

TEST(TimelineLanes, EachThreadHasALaneUntilThereAreTooMany) {
  Timeline timeline;
  for (int thread = 0; thread < 6; ++thread)
    timeline.spans.push_back({SpanKind::call, "launch", {}, Duration{1}, thread});
  timeline.spans.push_back({SpanKind::work, "kernel", Duration{1}, Duration{2}, 0, 1});
  const TimelineLanes lanes(timeline);
  const auto named = [](const char* name) { return Field(&Lane::name, name); };
  EXPECT_THAT(lanes.lanes(), ElementsAre(named("Timers"), named("Thread 1"), named("Thread 2"),
                                         named("Thread 3"), named("The rest"), named("Stream")));
  EXPECT_EQ(lanes.lanes()[4].spans.size(), 3U);
  EXPECT_EQ(lanes.lane_of(timeline.spans[1]), 2U);
  EXPECT_EQ(lanes.lane_of(timeline.spans[5]), 4U);
}

TEST(TimelineView, ZoomsPansAndNamesWhatIsUnderThePointer) {
  Timeline timeline;
  for (int i = 0; i < 50'000; ++i) {
    timeline.spans.push_back({SpanKind::call, "launch", Duration{i * 4.0}, Duration{i * 4.0 + 3}});
    timeline.spans.push_back(
        {SpanKind::work, "kernel", Duration{i * 10.0 + 5}, Duration{i * 10.0 + 15}, 0, 2 * i});
  }
  TimelineView view;
  view.resize(800, 240);
  view.set_timeline(&timeline);
  const Range whole = view.range();
  const QPoint on_stream(500, 185);
  turn_wheel(view, on_stream, 25);
  const Range close = view.range();
  EXPECT_LT(close.length(), whole.length() / 1000);
  EXPECT_THAT(view.readout_at(on_stream).toStdString(),
              AllOf(StartsWith("kernel\nIt runs for 10 µs"), HasSubstr("after its call returns")));
  drag(view, on_stream, on_stream - QPoint(100, 0));
  EXPECT_GT(view.range().low, close.low);
  QTest::keyClick(&view, Qt::Key_Home);
  EXPECT_EQ(view.range(), whole);
}

}  // namespace
}  // namespace syncscope
