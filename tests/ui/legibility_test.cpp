// Labels that must neither overprint, be clipped, nor leave a colour unexplained.
#include <QHeaderView>
#include <QSpinBox>

#include "core/report/heat_scale.h"
#include "tests/ui/window_fixture.h"
#include "ui/charts/chart_item.h"
#include "ui/charts/labels.h"
#include "ui/panels/finding_line.h"
#include "ui/panels/text_table.h"

namespace syncscope {
namespace {

TEST_F(Window, TheLegendNamesTheTrueTimeAndTheShadedArea) {
  RunData run = overlay_run();
  open_run(run);
  EXPECT_THAT(charts().contents().legend().all_names(),
              ElementsAre("Naive host timer (apparent)", "Events (true time)",
                          "Missed by the naive timer"));
  std::erase_if(run.points, [](const Point& point) { return point.timer == "naive"; });
  open_run(run);
  EXPECT_THAT(charts().contents().legend().all_names(), ElementsAre("Events"));
}

TEST(Legibility, AHeatMapHasAKeyUpToItsHottestColourAndOtherChartsHaveNone) {
  const auto shows_hottest = [](const Chart& chart) {
    ChartView view;
    view.resize(700, 400);
    view.set_charts({chart});
    const QImage image = view.grab().toImage().convertToFormat(QImage::Format_RGB32);
    const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()),
                           static_cast<std::size_t>(image.sizeInBytes()) / sizeof(QRgb));
    return std::ranges::count(pixels, QColor(rgb_of_heat(1, current_theme().dark)).rgb()) > 100;
  };
  EXPECT_TRUE(shows_hottest({.tiles = {{.row = "16", .to = 1, .heat = 0.1}}}));
  EXPECT_FALSE(shows_hottest({.bars = {{.row = "16", .to = 1}}}));
}

TEST(Legibility, ADotsLabelKeepsClearOfTheOtherDotsOfItsRow) {
  const auto label_among = [](std::initializer_list<double> places) {
    Plot plot{{}, {0, 4}, {0, 1}, {0, 0, 400, 100}};
    for (const double x : places)
      plot.chart.bars.push_back({"k", "", Color::red, x, x, x, "12 µs"});
    const QRectF label = place_labels(plot, QFontMetricsF(scaled_font(0.92))).at(0).box;
    for (const Bar& bar : plot.chart.bars)
      EXPECT_FALSE(label.intersects(plot.bar_box(bar).adjusted(-3, 0, 3, 0))) << bar.to;
    return label;
  };
  label_among({1.2, 1.5, 1});
  label_among({3.6, 3.9});
  EXPECT_LT(label_among({3, 1}).left(), 115) << "with room, it stays by its own dot";
}

TEST(Legibility, TheLastTickHasRoomForItsLabel) {
  ChartItem item(current_theme());
  item.set_chart({.x = {"Time", Quantity::time}, .bars = {{.row = "k", .to = 1}}});
  item.place({0, 0, 500, 300}, {0, 140'000}, {0, 1});
  EXPECT_LE(
      item.plotArea().right() + QFontMetricsF(scaled_font(0.92)).horizontalAdvance("140 ms") / 2,
      500);
}

TEST(Legibility, HeadingsStayWholeInANarrowTable) {
  const std::string name(30, 'n');
  TextTable table("table", "Table");
  table.resize(300, 200);
  table.show_table({.header = {"the kernel or the idle time of a step", "Bandwidth", "Note"},
                    .rows = {{name + name, Cell("1", 1), name + name}}});
  table.sortByColumn(1, Qt::AscendingOrder);
  table.show();
  const QHeaderView& header = *table.horizontalHeader();
  for (int column = 0; column < 3; ++column)
    EXPECT_GE(header.sectionSize(column), header.sectionSizeHint(column)) << column;
  EXPECT_LT(header.sectionSize(2), table.fontMetrics().horizontalAdvance(QString(60, 'n')));
}

TEST(Legibility, AFindingsLineBreaksANameThatIsWiderThanTheList) {
  const FindingLine plain({.title = "short"});
  EXPECT_GT(FindingLine({.title = std::string(90, 'k')}).heightForWidth(200),
            2 * plain.heightForWidth(200));
  const FindingLine located({.title = "short", .occurrence = Occurrence{{"a.cu:7", "/a.cu", 7}}});
  EXPECT_EQ(located.text(), "a.cu:7: short");
  EXPECT_GT(located.heightForWidth(200), plain.heightForWidth(200));
}

TEST_F(Window, AChartIsRepaintedAsItsFocusRingComesAndGoes) {
  struct PaintCount : QObject {
    bool eventFilter(QObject*, QEvent* event) override {
      paints += event->type() == QEvent::Paint ? 1 : 0;
      return false;
    }
    int paints = 0;
  } count;
  open_run(overlay_run());
  charts().viewport()->installEventFilter(&count);
  const auto paints_after = [&](const std::function<void()>& action) {
    QTest::qWait(200);
    count.paints = 0;
    action();
    QTest::qWait(50);
    return count.paints;
  };
  EXPECT_EQ(paints_after([] {}), 0);
  EXPECT_GT(paints_after([&] { charts().setFocus(Qt::TabFocusReason); }), 0);
  EXPECT_GT(paints_after([&] { charts().clearFocus(); }), 0);
}

TEST_F(Window, APitfallSaysWhenItsChartWasMeasuredWithOtherSettings) {
  window->turn_to(Task::pitfalls);
  EXPECT_FALSE(part("settings-used").isVisible());
  open_run({.start = {.plan = {.task = Task::pitfalls, .pitfalls = {{"queue-backpressure", {}}}},
                      .device = {.name = "Made-up GPU", .is_gpu = true}},
            .finish = {Outcome::completed}});
  EXPECT_EQ(text_of("settings-used"),
            "The run shown, on Made-up GPU, started with iterations = 2000 and rows = 16384.");
  part<QSpinBox>("iterations").setValue(2000);
  EXPECT_THAT(text_of("settings-used"), HasSubstr("started with rows = 16384."));
  part<QSpinBox>("rows").setValue(16384);
  EXPECT_TRUE(part("settings-used").isHidden());
}

TEST(Scripts, AProgramDoesNotInheritTheWindowsPlatform) {
  const Scratch scratch;
  scratch.write("plan.json", R"({"task": "audit", "command": ["sh", "-c", "env > seen"]})");
  const Printed printed = scratch.shell("env -u QT_QPA_PLATFORM -u DISPLAY '" SYNCSCOPE_DESKTOP
                                        "' --run plan.json --export out.md");
  EXPECT_THAT(scratch.read("seen"), AllOf(HasSubstr("PATH="), Not(HasSubstr("QT_QPA_PLATFORM"))))
      << printed.err;
}

}  // namespace
}  // namespace syncscope
