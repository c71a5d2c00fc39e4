#include <QLabel>
#include <QLineEdit>

#include "tests/support/matchers.h"
#include "tests/ui/gestures.h"
#include "ui/charts/timeline_readout.h"
#include "ui/panels/timeline_panel.h"

namespace syncscope {
namespace {

TimelineRows rows_of_timeline(const Timeline& timeline) {
  return TimelineRows(std::make_shared<trace::TimelineIndex>(timeline));
}

QPoint middle_of_row(const TimelineView& view, const std::string& name) {
  const std::vector<TimelineRows::Row>& rows = view.rows()->rows();
  const auto row = std::ranges::find(rows, name, &TimelineRows::Row::name);
  return row == rows.end() ? QPoint()
                           : view.row_layout()
                                 .row_box(static_cast<std::size_t>(row - rows.begin()))
                                 .center()
                                 .toPoint();
}

TEST(TimelineView, EachThreadHasARowAndTooManyScroll) {
  Timeline timeline;
  for (int thread = 0; thread < 30; ++thread)
    timeline.spans.push_back({SpanKind::call, "launch", {}, Duration{1}, thread});
  timeline.spans.push_back({SpanKind::work, "kernel", Duration{1}, Duration{2}, 0, 1});
  TimelineView view;
  view.resize(800, 240);
  view.show();
  view.set_timeline(&timeline);
  EXPECT_THAT(view.rows()->rows(),
              AllOf(testing::SizeIs(31), Contains(Field(&TimelineRows::Row::name, "Thread 30"))));
  EXPECT_GT(middle_of_row(view, "Stream").y(), view.height());
  turn_wheel(view, {10, 100}, -40);
  EXPECT_LT(middle_of_row(view, "Stream").y(), view.height());
}

TEST(TimelineRows, APictureHasOnlyThoseWithSpansInView) {
  const TimelineRows rows(std::make_shared<trace::TimelineIndex>(
      Timeline{.spans = {{SpanKind::work, "early", {}, Duration{10}, 0},
                         {SpanKind::work, "late", Duration{90}, Duration{100}, 1}}}));
  EXPECT_EQ(rows.with_spans_in(rows.whole()).rows().size(), 2U);
  EXPECT_THAT(rows.with_spans_in({80, 100}).rows(),
              ElementsAre(Field(&TimelineRows::Row::name, "Stream 2")));
}

TEST(TimelineView, ALaneIsShadedByItsBusyShare) {
  const auto strength_at = [](double busy) {
    Timeline timeline;
    for (int i = 0; i < 30'000; ++i)
      timeline.spans.push_back(
          {SpanKind::work, "kernel", Duration{i * 100.0}, Duration{(i + busy) * 100}});
    TimelineView view;
    view.resize(800, 200);
    view.set_timeline(&timeline);
    const double ground = current_theme().surface.red();
    return (view.grab().toImage().pixelColor(middle_of_row(view, "Stream")).red() - ground) /
           (current_theme().color(Color::blue).red() - ground);
  };
  EXPECT_NEAR(strength_at(0.07), 0.15, 0.05);
  EXPECT_NEAR(strength_at(0.5), 0.5, 0.05);
  EXPECT_NEAR(strength_at(1), 1, 0.02);
}

TEST(TimelineView, ASelectedTimerLeavesTheWorkAroundItInFullColour) {
  const Timeline timeline{.spans = {{SpanKind::timer, "naive", {}, Duration{5}},
                                    {SpanKind::work, "kernel", {}, Duration{100}}}};
  const trace::TimelineIndex index(timeline);
  const auto fades_work = [&](SpanKind selected) {
    const trace::SpanSet spans(index, [&](const SpanLabel& one) { return one.kind == selected; });
    return Emphasis{trace::sample_spans(index, spans, {}).at(0), {}, spans}.fades(SpanKind::work,
                                                                                  index);
  };
  EXPECT_FALSE(fades_work(SpanKind::timer));
  EXPECT_TRUE(fades_work(SpanKind::work));
}

TEST(TimelineView, ADamagedTimelineShowsNone) {
  const Timeline damaged{.blocks = {{std::make_shared<std::string>("no block")}}};
  TimelineView view;
  view.set_timeline(&damaged);
  EXPECT_EQ(view.rows(), nullptr);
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
  const QPoint on_stream = middle_of_row(view, "Stream");
  turn_wheel(view, on_stream, 25);
  const Range close = view.range();
  EXPECT_LT(close.length(), whole.length() / 1000);
  hover(view, on_stream);
  EXPECT_THAT(view.readout().toStdString(),
              AllOf(StartsWith("kernel\nIt runs for 10 µs"), HasSubstr("after its call returns")));
  drag(view, on_stream, on_stream - QPoint(100, 0), Qt::ShiftModifier);
  EXPECT_GT(view.range().low, close.low);
  QTest::keyClick(&view, Qt::Key_Home);
  EXPECT_EQ(view.range(), whole);
}

Timeline two_streams() {
  return {.spans = {{SpanKind::work, "gemm", Duration{0}, Duration{40}, 0},
                    {SpanKind::work, "Softmax", Duration{30}, Duration{50}, 1},
                    {SpanKind::blocked, "wait", Duration{40}, Duration{50}},
                    {SpanKind::work, "softmax", Duration{990}, Duration{1000}, 1}}};
}

TEST(TimelineReadout, WorkThatOverlapsCountsOnce) {
  EXPECT_THAT(describe_range(trace::TimelineIndex(two_streams()), {20, 120}),
              StartsWith("Range of 100 µs\nDevice busy 30 µs (30%)\nHost blocked 10 µs (10%)"));
}

TEST(TimelinePanel, SearchesMeasuresARangeAndFollowsItsOverview) {
  const Timeline timeline = two_streams();
  TimelinePanel panel;
  panel.resize(900, 300);
  panel.show();
  TimelineView& view = panel.view();
  view.set_timeline(&timeline);
  const auto text_of = [&](const char* id) {
    return panel.findChild<QLabel*>(id)->text().toStdString();
  };

  const Range whole = view.range();
  drag(view, {400, 100}, {600, 100});
  EXPECT_THAT(text_of("span-readout"), AllOf(StartsWith("Range of 2"), HasSubstr("busy 0")));
  EXPECT_EQ(view.range(), whole);
  QTest::keyClick(&view, Qt::Key_Return);
  EXPECT_LT(view.range().length(), whole.length() / 3);

  auto* const search = panel.findChild<QLineEdit*>("span-search");
  QTest::keyClicks(search, "SOFT");
  EXPECT_EQ(text_of("span-count"), "2 spans");
  QTest::keyClick(search, Qt::Key_Return);
  QTest::keyClick(search, Qt::Key_Return);
  EXPECT_THAT(text_of("span-readout"), StartsWith("softmax · It runs for 10 µs, from 990 µs"));
  EXPECT_TRUE(view.range().holds(995) && !view.range().holds(500));

  auto* const overview = panel.findChild<QWidget*>("timeline-overview");
  QTest::mouseClick(overview, Qt::LeftButton);
  EXPECT_TRUE(view.range().holds(500) && !view.range().holds(995));
}

TEST(TimelineRows, ATimerHasItsVerdictsColorAndEachKernelItsOwn) {
  const Theme& theme = light_theme();
  const TimelineRows timers =
      rows_of_timeline({.spans = {{.kind = SpanKind::timer, .tone = Tone::bad},
                                  {.kind = SpanKind::timer, .tone = Tone::good},
                                  {SpanKind::timer, "naive"}}});
  EXPECT_EQ(timers.color_of(theme, 0), theme.color(Tone::bad));
  EXPECT_EQ(timers.color_of(theme, 1), theme.color(Tone::good));
  EXPECT_EQ(timers.color_of(theme, 2), theme.text);
  const TimelineRows kernels = rows_of_timeline(two_streams());
  EXPECT_NE(kernels.color_of_kernel(theme, "gemm"), kernels.color_of_kernel(theme, "softmax"));
}

}  // namespace
}  // namespace syncscope
