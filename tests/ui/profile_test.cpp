// The Program page with a profile: its answer, its one selection, its comparison, and a live run.

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QPlainTextEdit>
#include <QTextBlock>
#include <QTreeView>

#include "core/os/files.h"
#include "tests/audit/scripted_runs.h"
#include "tests/support/captures.h"
#include "tests/support/user_kernels.h"
#include "tests/ui/gestures.h"
#include "tests/ui/window_fixture.h"
#include "ui/charts/flame_graph.h"
#include "ui/charts/step_strip.h"
#include "ui/charts/timeline_view.h"
#include "ui/panels/device_picker.h"

namespace syncscope {
namespace {

class ProfileWindow : public Window {
 protected:
  /// Its source lies beside its recording, and each line is its own number.
  void open_loop(int head = 200) const {
    std::string source;
    for (int line = 1; line <= 50; ++line) source += fmt::format("line {}\n", line);
    scratch.write("main.cu", source);
    open_run(trace::profiled_run({{trace::training_loop(40, head).process}}));
  }

  TimelineView& timeline() const { return part<TimelineView>("timeline"); }
  std::string line_in_source() const {
    return part<QPlainTextEdit>("source").textCursor().block().text().toStdString();
  }
  std::string row_in(const QString& view) const {
    return part<QAbstractItemView>(view)
        .currentIndex()
        .siblingAtColumn(0)
        .data()
        .toString()
        .toStdString();
  }
  std::string span_in_timeline() const {
    const std::optional<trace::FoundSpan> span = timeline().emphasis().selected;
    return span ? timeline().rows()->index().name_of(*span) : "";
  }

  void group_by(const QString& text) const {
    auto& choice = part<QComboBox>("group-by");
    choice.setCurrentText(text);
    Q_EMIT choice.activated(choice.currentIndex());
  }

  /// That long before the end of a step, in the row of that kind.
  QPoint point_in_step(std::size_t step, double before_end, TimelineRows::Row::Kind kind) const {
    const std::vector<TimelineRows::Row>& rows = timeline().rows()->rows();
    const auto row = static_cast<std::size_t>(
        std::ranges::find(rows, kind, &TimelineRows::Row::kind) - rows.begin());
    const Range time = range_of(timeline().rows()->index().steps()[step].time);
    timeline().show_range(time.zoomed(0.8, time.low + time.length() / 2));
    return QPointF(timeline().row_layout().x_of(time.high - before_end),
                   timeline().row_layout().row_box(row).center().y())
        .toPoint();
  }
};

TEST_F(ProfileWindow, ItOpensOnTheAnswerAndOneClickLeadsToTheLine) {
  window->resize(1280, 720);
  open_loop();
  const QAbstractItemModelTester tester(part<QTreeView>("tree").model(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  EXPECT_THAT(text_of("headline"), AllOf(StartsWith("A step takes 1.5"), HasSubstr("idle for 34%"),
                                         HasSubstr("main.cu:30")));
  EXPECT_THAT(key_figures(), HasSubstr("GPU idle 505 µs 33.6%"));
  for (const char* shown : {"step-strip", "timeline", "tree"})
    EXPECT_TRUE(part(shown).isVisible()) << shown;
  EXPECT_FALSE(part("program").isVisible()) << "an empty form";
  EXPECT_TRUE(part<QAbstractButton>("job-profile").isChecked());
  EXPECT_LT(timeline().range().length(), 4000) << "a step or two";
  group_by("By kernel");
  EXPECT_THAT(column_of("tree", 0), ElementsAre("GPU idle", "mix", "attend", "head", "embed"));

  click("go-to-cause");
  EXPECT_TRUE(part("source").isVisible());
  EXPECT_EQ(line_in_source(), "line 30");
  EXPECT_EQ(span_in_timeline(), "host code");
  EXPECT_THAT(text_of("fact-GPU idle"), StartsWith("500 µs"));
}

TEST_F(ProfileWindow, AStepOrADraggedRangeRecomputesEverything) {
  open_loop();
  const std::string steady = text_of("headline");
  auto& strip = part<StepStrip>("step-strip");
  QTest::mouseClick(&strip, Qt::LeftButton, {}, strip.point_of(20));
  EXPECT_THAT(text_of("headline"),
              AllOf(StartsWith("Step 20 takes 51.5 ms"), HasSubstr("main.cu:40")));
  EXPECT_EQ(column_of("tree", 0).at(0), "GPU idle");
  EXPECT_EQ(column_of("kernels", 1).at(0), "12");
  EXPECT_THAT(part<QAbstractButton>("finding").text().toStdString(), HasSubstr("40"));
  QTest::keyClick(&strip, Qt::Key_Right);
  EXPECT_THAT(text_of("headline"), StartsWith("Step 21 takes 1.5"));

  drag(strip, strip.point_of(3), strip.point_of(7));
  EXPECT_THAT(text_of("headline"), StartsWith("In steps 3 to 7"));
  EXPECT_EQ(column_of("kernels", 1).at(0), "60");

  const auto stream = TimelineRows::Row::Kind::stream;
  drag(timeline(), point_in_step(9, 180, stream), point_in_step(9, 20, stream));
  EXPECT_THAT(text_of("headline"), AllOf(StartsWith("In the 1"), HasSubstr("idle for 0%")));
  EXPECT_THAT(column_of("kernels", 0), ElementsAre("head"));
  click("clear-selection");
  EXPECT_EQ(text_of("headline"), steady);
}

TEST_F(ProfileWindow, ARowABarASpanAFindingAndALineSelectEachOther) {
  open_loop();
  group_by("By kernel");
  const auto expect_selected = [&](const std::string& kernel, const std::string& line) {
    EXPECT_THAT((std::vector{span_in_timeline(), row_in("kernels"), row_in("tree")}),
                testing::Each(kernel));
    EXPECT_EQ(line_in_source(), line);
  };
  QTest::mouseClick(&timeline(), Qt::LeftButton, {},
                    point_in_step(9, 100, TimelineRows::Row::Kind::stream));
  expect_selected("head", "line 13");
  part<QTableView>("kernels").selectRow(0);
  expect_selected("mix", "line 12");
  auto& tree = part<QTreeView>("tree");
  tree.setCurrentIndex(tree.model()->index(2, 0));
  expect_selected("attend", "line 11");
  click("view-flame-graph");
  QTest::mouseClick(&part("flame-graph"), Qt::LeftButton, {},
                    part<FlameGraph>("flame-graph").box_of({4}).center().toPoint());
  expect_selected("embed", "line 10");
  click("audit-curves");
  Q_EMIT charts().picked({"kernels", "head"});
  expect_selected("head", "line 13");

  QTest::keyClick(&part("source"), Qt::Key_Up);
  EXPECT_EQ(std::pair(span_in_timeline(), row_in("kernels")),
            std::pair(std::string("mix"), std::string("mix")));
  click("audit-timeline");
  QTest::mouseClick(&timeline(), Qt::LeftButton, {},
                    point_in_step(9, 1250, TimelineRows::Row::Kind::gpu));
  EXPECT_EQ(line_in_source(), "line 30");
  EXPECT_TRUE(part<QAbstractButton>("finding").isChecked());
  EXPECT_EQ(row_in("kernels"), "");
}

TEST_F(ProfileWindow, TheDetailsHaveTheKernelAndStepThroughItsLaunches) {
  open_loop();
  EXPECT_FALSE(part("focus").isVisible());
  part<QTableView>("kernels").selectRow(2);
  EXPECT_EQ(text_of("focus-title"), "head");
  EXPECT_THAT(text_of("fact-GPU time"), StartsWith("200 µs"));
  EXPECT_THAT(part("histogram").accessibleDescription().toStdString(), StartsWith("Median 200 µs"));
  click("copy-name");
  EXPECT_EQ(QApplication::clipboard()->text(), "head");
  const auto start = [&] {
    return Duration(timeline().emphasis().selected.value_or(trace::FoundSpan{}).start).count();
  };
  const double first = start();
  for (int i = 0; i < 3; ++i) click("next-span");
  EXPECT_NEAR(start() - first, 3 * 1505, 1);
  EXPECT_TRUE(timeline().range().holds(start()));
  click("previous-span");
  EXPECT_NEAR(start() - first, 2 * 1505, 1);
  click("caller");
  EXPECT_TRUE(part("source").isVisible());

  click("explain-kernel");
  EXPECT_FALSE(window->workbench().is_running()) << "a file's program needs the user's look first";
  EXPECT_TRUE(part("program").isVisible());
  EXPECT_TRUE(window->page().plan().explains);
  EXPECT_THAT(window->page().plan().audit.replayed, ElementsAre("head"));
}

TEST_F(ProfileWindow, TwoProfilesAreComparedByTheStepAndAsOneTree) {
  open_loop();
  part<QAction>("pin").trigger();
  open_loop(900);
  group_by("By kernel");
  EXPECT_THAT(text_of("headline"), StartsWith("A step is slower: it takes 2.2"));
  EXPECT_EQ(std::pair(column_of("tree", 0).at(0), column_of("tree", 2).at(0)),
            std::pair(std::string("head"), std::string("+700 µs")));
  EXPECT_THAT(window->page().sheet().charts, testing::SizeIs(1));
  click("audit-timeline");
  EXPECT_THAT(column_of("tree", 2).at(0), testing::EndsWith("%"));
  part<QAction>("close").trigger();
  EXPECT_FALSE(part("view-comparison").isVisible());
}

TEST_F(ProfileWindow, EachViewExportsAndADamagedTimelineLosesNothingElse) {
  open_loop();
  const auto drawn = [&] {
    std::vector<std::string> ids;
    for (const Drawing& drawing : window->page().sheet().drawings) ids.push_back(drawing.id);
    return ids;
  };
  EXPECT_THAT(drawn(), ElementsAre("steps", "timeline", "tree"));
  click("view-flame-graph");
  EXPECT_THAT(drawn(), ElementsAre("steps", "flame-graph"));
  export_to(scratch / "flame.svg");
  EXPECT_THAT(scratch.read("flame.svg"), HasSubstr("GPU idle"));

  RunData damaged = last_run();
  damaged.timelines.at(0).labels.clear();
  open_run(damaged);
  EXPECT_EQ(timeline().rows(), nullptr);
  part<QTableView>("kernels").selectRow(0);
  EXPECT_EQ(line_in_source(), "line 12");
}

#ifdef SYNCSCOPE_MOCK_CUDA

TEST_F(ProfileWindow, StepsArriveWhileTheProgramRunsHereOrElsewhereAndStopKeepsThem) {
  if (scratch.shell("python3 -c 'import ctypes'").status != 0)
    GTEST_SKIP() << "There is no Python.";
  scratch.write("python", "LD_PRELOAD=$LD_PRELOAD:" SYNCSCOPE_MOCK_CUDA
                          " PYTHONPATH=$PYTHONPATH:" SYNCSCOPE_SOURCE
                          "/tests/mocks/site-packages exec python3 -B a.py");
  // By the simulated clock, the recorder's own flush is never due.
  scratch.write("a.py",
                "import ctypes, select, torch\n"
                "for _ in range(20000):\n"
                "    torch.cuda.launch('work', 2000)\n"
                "    torch.cuda.synchronize()\n"
                "    ctypes.CDLL('" SYNCSCOPE_MOCK_CUDA
                "').cuptiActivityFlushAll(0)\n"
                "    select.select([], [], [], 0.01)\n");
  const auto steps = [&] {
    return timeline().rows() ? timeline().rows()->index().steps().size() : 0;
  };
  for (const std::string& launcher : {kThisMachine, "env '" + std::string(cli_path()) + "'"}) {
    window->turn_to(Task::profile);
    window->workbench().start(
        {.task = Task::profile, .audit = {.command = {"sh", "python"}, .folder = scratch.path()}},
        {launcher});
    ASSERT_TRUE(eventually([&] {
      return text_of("headline").starts_with("So far: A step takes") && steps() > 0;
    })) << launcher;
    const std::size_t first = steps();
    ASSERT_TRUE(eventually([&] { return steps() > first; }));

    auto& strip = part<StepStrip>("step-strip");
    QTest::mouseClick(&strip, Qt::LeftButton, {}, strip.point_of(2));
    const std::size_t paused = steps();
    const std::vector<SpanBlock> blocks = last_run().timelines.at(0).blocks;
    ASSERT_TRUE(eventually([&] { return last_run().timelines.at(0).blocks != blocks; }));
    EXPECT_EQ(steps(), paused);
    click("clear-selection");
    ASSERT_TRUE(eventually([&] { return steps() > paused; }));

    const std::size_t seen = steps();
    ASSERT_TRUE(window->workbench().is_running());
    window->stop();
    wait_for_end();
    EXPECT_GE(steps(), seen);
    EXPECT_THAT(text_of("headline"), AllOf(HasSubstr("stopped early"), HasSubstr("A step takes")));
  }
}

#endif

}  // namespace
}  // namespace syncscope
