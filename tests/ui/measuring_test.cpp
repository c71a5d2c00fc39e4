#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QListWidget>
#include <QSpinBox>
#include <QTabWidget>
#include <QTableView>
#include <QTreeWidget>
#include <algorithm>

#include "tests/ui/window_fixture.h"
#include "ui/charts/timeline_view.h"

namespace syncscope {
namespace {

void toggle_workload(QTreeWidget& tree, const QString& title) {
  QTreeWidgetItem* const item = tree.findItems(title, Qt::MatchExactly | Qt::MatchRecursive).at(0);
  const QRect row = tree.visualItemRect(item);
  QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, {row.left() + 10, row.center().y()});
}

TEST_F(Window, PickRunWatchStopAndExport) {
  const QAbstractItemModelTester tester(part<QTableView>("points").model(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  auto& tree = part<QTreeWidget>("workloads");
  toggle_workload(tree, "Vector add");
  EXPECT_FALSE(part("run").isEnabled());
  type("search", "spin");
  EXPECT_TRUE(tree.findItems("SAXPY", Qt::MatchRecursive).at(0)->isHidden());
  toggle_workload(tree, "Spin");
  type("sizes", "1000:9000:+1");
  click("run");

  ASSERT_TRUE(eventually([&] { return part<QTableView>("points").model()->rowCount() >= 6; }));
  EXPECT_TRUE(window->workbench().is_running());
  EXPECT_GE(charts().contents().charts().at(0).series.at(1).vertices.size(), 3U);
  EXPECT_EQ(text_of("headline"), report_of(last_run(), {.is_live = true}).headline);
  EXPECT_FALSE(part("cautions").isVisible());
  EXPECT_THAT(text_of("status"), HasSubstr("8001"));
  click("stop");
  wait_for_end();
  EXPECT_EQ(last_run().finish.outcome, Outcome::stopped);
  EXPECT_TRUE(part("run").isEnabled());
  EXPECT_THAT(text_of("cautions"), HasSubstr(front_report().cautions.at(0)));
  EXPECT_THAT(window->page().sheet().subtitle, HasSubstr(front_report().cautions.at(0)));
  choose_with_file("export-table", scratch / "table");
  EXPECT_THAT(scratch.read("table.csv"), HasSubstr("\nspin,CPU queue,1002,events,"));
  export_to(scratch / "chart.png");
  const QImage picture(QString::fromStdString(scratch / "chart.png"));
  for (const Color color : {Color::orange, Color::blue}) {
    const QImage mask = picture.createMaskFromColor(light_theme().color(color).rgb())
                            .convertToFormat(QImage::Format_Indexed8);
    // A curve across the picture has several times the pixels of its key in the legend.
    EXPECT_GT(std::count(mask.constBits(), mask.constBits() + mask.sizeInBytes(), 1), 700);
  }
}

TEST_F(Window, SaysWhyThereIsNoGpu) {
  EXPECT_TRUE(part("notice").isVisible());
  EXPECT_THAT(text_of("notice-text"),
              AllOf(HasSubstr("CPU queue"), HasSubstr(window->workbench().survey().notice)));
}

TEST_F(Window, TheKeyboardRunsAndStopsWithTheChosenTimers) {
  click("timers");
  click("timer-naive");
  click("timer-synced");
  type("sizes", "1:9000:+1");
  QTest::keyClick(window.get(), Qt::Key_Return, Qt::ControlModifier);
  ASSERT_TRUE(eventually([&] { return !window->workbench().runs().all().empty(); }));
  QTest::keyClick(window.get(), Qt::Key_Escape);
  wait_for_end();
  EXPECT_THAT(last_run().start.plan.timers, ElementsAre("synced", "events"));
  EXPECT_EQ(last_run().finish.outcome, Outcome::stopped);
}

TEST_F(Window, ClosingDuringARunStopsIt) {
  window->run({.workloads = {{"spin", "1000:9000:+1"}}});
  ASSERT_TRUE(eventually([&] { return charts().contents().count() > 0; }));
  EXPECT_TRUE(window->close());
  wait_for_end();
  EXPECT_EQ(last_run().finish.outcome, Outcome::stopped);
}

TEST_F(Window, ASupersededRunHasItsFindingsAndItsLaterRecordsAreDropped) {
  window->run({.workloads = {{"spin", "1000:9000:+1"}}});
  ASSERT_TRUE(eventually([&] { return part<QTableView>("points").model()->rowCount() >= 3; }));
  window->run({.workloads = {{"copy", "8"}}});
  wait_for_end();
  EXPECT_THAT(ids_of(window->runs().all().front().run.findings), Contains("naive-timer"));
  EXPECT_THAT(last_run().points, AllOf(testing::SizeIs(2), Each(Field(&Point::workload, "copy"))));
}

TEST_F(Window, AnyPointOfASweepCanBeTraced) {
  window->run({.workloads = {{"spin", "2000"}}, .sampling = {.count = 2}});
  wait_for_end();
  part<QTabWidget>("details").setCurrentWidget(
      window->page().findChild<TimelineView*>()->parentWidget());
  click("trace");
  wait_for_end();
  const Sheet sheet = window->page().sheet();
  EXPECT_EQ(sheet.charts.size(), 1U);
  EXPECT_THAT(sheet.drawings, ElementsAre(Field(&Drawing::id, "timeline")));
  EXPECT_THAT(part<TimelineView>("timeline").rows()->timeline().labels,
              Contains(Field(&SpanLabel::name, "naive")));
}

TEST_F(Window, TheBandwidthPageCallsTheCpuQueueHostMemory) {
  window->turn_to(Task::bandwidth);
  type("sizes", "4K,64K");
  click("run");
  wait_for_end();
  EXPECT_EQ(charts().contents().charts().at(0).x.title, "Host memory bandwidth");
  click("group-timers");
  EXPECT_EQ(charts().contents().charts().at(0).y.title, "Host memory bandwidth");
  EXPECT_THAT(charts().contents().charts()[0].title, HasSubstr("read plus write"));
}

TEST_F(Window, APitfallRunsWithItsSettingsAndItsCodeCanBeCopied) {
  window->turn_to(Task::pitfalls);
  part<QListWidget>("pitfall-list").setCurrentRow(7);
  part<QSpinBox>("microseconds").setValue(900);
  // The button has no height until the page has been laid out.
  QCoreApplication::processEvents();
  click("right-code-copy");
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(),
              HasSubstr("cudaEventRecord(start, stream)"));
  click("run");
  wait_for_end();
  EXPECT_EQ(last_run().findings.at(0).id, "wrong-stream");
  EXPECT_EQ(last_run().findings.at(0).number("length"), 900);
  EXPECT_EQ(charts().contents().charts().at(0).bars.size(), 2U);
  EXPECT_TRUE(window->page().findChild<TimelineView*>()->isVisible());
}

TEST_F(Window, TheDevicePageShowsEachTimersError) {
  window->turn_to(Task::calibration);
  EXPECT_EQ(text_of("device-name"), "CPU queue");
  click("run");
  wait_for_end();
  EXPECT_EQ(column_of("timer-errors", 0).size(), 7U);
}

TEST_F(Window, TheExampleFillsEveryPageAndNamesItsGpu) {
  part<QAction>("open-example").trigger();
  for (const Task task :
       {Task::sweep, Task::bandwidth, Task::pitfalls, Task::audit, Task::calibration}) {
    const Sheet sheet = window->turn_to(task).sheet();
    EXPECT_FALSE(sheet.empty());
    if (task != Task::pitfalls) {
      EXPECT_EQ(text_of("headline"), front_report().headline);
    }
    EXPECT_THAT(sheet.subtitle, testing::ContainsRegex("^Example · NVIDIA.*20..-..-.."));
  }
}

TEST_F(Window, EveryControlHasATooltipAndAnAccessibleName) {
  int controls = 0;
  for (const QWidget* widget : window->centralWidget()->findChildren<QWidget*>()) {
    const bool is_control = widget->inherits("QAbstractButton") || widget->inherits("QLineEdit") ||
                            widget->inherits("QComboBox") || widget->inherits("QAbstractSpinBox");
    // Qt's own helpers inside a control have no name, or one of Qt's.
    if (!is_control || !widget->objectName().contains(QRegularExpression("^(?!qt_)[a-z]")))
      continue;
    EXPECT_FALSE(widget->toolTip().isEmpty() || widget->accessibleName().isEmpty())
        << qPrintable(widget->objectName());
    ++controls;
  }
  EXPECT_GT(controls, 60);
}

}  // namespace
}  // namespace syncscope
