#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QTabWidget>
#include <QTableView>

#include "core/io/document.h"
#include "tests/support/matchers.h"
#include "tests/ui/window_fixture.h"

namespace syncscope {
namespace {

/// The made-up run, with every time multiplied and samples enough for a test of ranks.
RunData scaled_run(const std::string& name, double factor) {
  RunData run = overlay_run();
  run.name = name;
  for (Point& point : run.points) {
    const double median = point.summary.value_or(Summary{}).median.count() * factor;
    point.samples.clear();
    for (int i = 0; i < 40; ++i)
      point.samples.emplace_back(median * (1 + (i * 17 % 40 - 20) * 1e-4));
    point.summary = around(median, 0.001);
  }
  return run;
}

TEST_F(Window, RunsAccumulateAndCanBeSelectedOverlaidAndHidden) {
  open_run(scaled_run("old", 1));
  open_run(scaled_run("new", 2));
  EXPECT_THAT(column_of("runs", 0), ElementsAre("new", "old"));
  EXPECT_THAT(legend(), Not(Contains(HasSubstr("old"))));

  click_run(1, true);
  EXPECT_THAT(legend(), Contains("old (events)"));
  EXPECT_THAT(window->page().sheet().subtitle, StartsWith("new"));
  click_run(0, true);
  EXPECT_THAT(window->page().sheet().subtitle, StartsWith("old"));
  EXPECT_THAT(legend(), Not(Contains(HasSubstr("new"))));
  click_run(0);
  EXPECT_THAT(window->page().sheet().subtitle, StartsWith("new"));
  EXPECT_THAT(legend(), Contains("old (events)"));
}

TEST_F(Window, ARunIsRenamedAndRemovedFromTheKeyboard) {
  open_run(scaled_run("old", 1));
  open_run(scaled_run("", 2));
  auto& runs = part("runs");
  EXPECT_THAT(column_of("runs", 0), ElementsAre("run", "old"));
  runs.setFocus();
  QTest::keyClick(&runs, Qt::Key_F2);
  QTest::keyClicks(QApplication::focusWidget(), "<i>tiled</i> & fast");
  QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
  ASSERT_TRUE(eventually([&] { return last_run().name == "<i>tiled</i> & fast"; }));

  QTest::keyClick(&runs, Qt::Key_Delete);
  EXPECT_THAT(column_of("runs", 0), ElementsAre("old"));
  QTest::keyClick(&runs, Qt::Key_Delete);
  EXPECT_FALSE(runs.isVisible());
  EXPECT_THAT(column_of("points", 0), IsEmpty());
}

TEST_F(Window, ARunCanBeRunAgain) {
  window->run({.workloads = {{"copy", "8,16"}}, .sampling = {.count = 2}});
  wait_for_end();
  const Plan plan = last_run().start.plan;
  type("sizes", "99");
  click("repeat-link");
  wait_for_end();
  EXPECT_THAT(column_of("runs", 0), ElementsAre("Run 2", "Run 1"));
  EXPECT_EQ(last_run().start.plan, plan);
}

TEST_F(Window, ABaselineIsOverlaidAndCompared) {
  open_run(scaled_run("before", 1));
  click("pin-link");
  RunData slower = scaled_run("after", 1.5);
  slower.start.device.name = "Another GPU";
  open_run(slower);
  EXPECT_THAT(text_of("cautions"), HasSubstr("Another GPU"));
  click("compare");
  EXPECT_THAT(text_of("headline"), AllOf(comparison_headline(), HasSubstr("1.50×")));
  EXPECT_TRUE(has_regression());
  EXPECT_THAT(key_figures(), StartsWith("Slower 12 points\nFaster 0 points"));
  const Chart ratios = charts().contents().charts().at(0);
  EXPECT_THAT(ratios.bars, AllOf(testing::SizeIs(12), Each(Field(&Bar::label, "1.50×"))));
  EXPECT_THAT(ratios.marks, ElementsAre(AllOf(Field(&Mark::x, 1.05), Field(&Mark::from_x, 0.95))));
  click("metric-time");
  EXPECT_THAT(legend(), Contains("before (events)"));
  EXPECT_THAT(column_of("changes", 7), AllOf(testing::SizeIs(12), Each("slower")));
  EXPECT_THAT(column_of("changes", 5), Each("1.500×"));
  const auto verdict_color = [&] {
    return part<QTableView>("changes").model()->index(0, 7).data(Qt::ForegroundRole);
  };
  EXPECT_EQ(verdict_color(), current_theme().color(Tone::bad));
  EXPECT_THAT(text_of("cautions"), HasSubstr("Another GPU"));

  part<QAction>("copy-markdown").trigger();
  EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(), HasSubstr("12 slower"));
  choose_with_file("export-report", scratch / "report.html");
  EXPECT_THAT(scratch.read("report.html"), HasSubstr("12 slower"));
  part<QDoubleSpinBox>("threshold").setValue(80);
  EXPECT_THAT(column_of("changes", 7), Each("same"));
  EXPECT_FALSE(verdict_color().isValid());
  click("pin-link");
  EXPECT_THAT(column_of("changes", 7), IsEmpty());
}

TEST_F(Window, AComparisonLeadsOnlyForARunLikeItsBaseline) {
  open_run(scaled_run("before", 1));
  click("pin-link");
  open_run(candidates_run({{"a", {10}}, {"b", {30}}}));
  EXPECT_EQ(text_of("headline"), front_report().headline);
  EXPECT_FALSE(part("cautions").isVisible());
  open_run(scaled_run("after", 2));
  EXPECT_EQ(text_of("headline"), comparison_headline());
  click("metric-time");
  open_run(scaled_run("later", 2));
  EXPECT_EQ(text_of("headline"), front_report().headline);
}

TEST_F(Window, AMissingPointFailsUntilItIsAllowedOrPaired) {
  open_run(candidates_run({{"copy", {10}}, {"v1", {100}}}));
  click("pin-link");
  open_run(candidates_run({{"copy", {10}}, {"v2", {50}}}));
  EXPECT_THAT(text_of("cautions"), HasSubstr("v1"));
  for (const bool allows : {true, false}) {
    part<QCheckBox>("allow-missing").setChecked(allows);
    EXPECT_NE(has_regression(), allows);
    EXPECT_EQ(text_of("headline"), comparison_headline());
    const std::string verdict = comparison_headline().substr(0, 20);
    const Publication what = window->documents().publication();
    EXPECT_THAT(export_content("a.html", what), HasSubstr("<h1>" + verdict));
    EXPECT_THAT(export_content("a.md", what), HasSubstr("## " + verdict));
  }

  EXPECT_EQ(part<QComboBox>("pair-old").currentText(), "v1");
  part<QComboBox>("pair-new").setCurrentText("v2");
  EXPECT_THAT(column_of("changes", 5), ElementsAre("0.500×", "1.000×"));
  EXPECT_FALSE(has_regression());
}

TEST_F(Window, TwoProfilesShowTheirVerdictAndItsSettings) {
  const auto profile_of =
      [](const std::vector<std::pair<std::string, std::vector<double>>>& times) {
        RunData run = candidates_run(times);
        run.start.plan = {.task = Task::profile, .audit = {.command = {"./solver"}}};
        run.audit.emplace();
        return run;
      };
  open_run(profile_of({{"kept", {100}}, {"dropped", {100}}}));
  part<QAction>("pin").trigger();
  open_run(profile_of({{"kept", {100}}}));
  EXPECT_FALSE(has_regression());
  EXPECT_EQ(text_of("headline"), comparison_headline());
  EXPECT_THAT(text_of("cautions"), HasSubstr("dropped"));
  ASSERT_TRUE(part("strict").isVisible());
  part<QCheckBox>("strict").setChecked(true);
  EXPECT_TRUE(has_regression());
  EXPECT_EQ(text_of("headline"), comparison_headline());
}

TEST_F(Window, ATableOfTextSortsByValueAndFilters) {
  open_run(scaled_run("before", 1));
  click("pin-link");
  open_run(scaled_run("after", 3));
  part<QTableView>("changes").sortByColumn(4, Qt::DescendingOrder);
  EXPECT_THAT(column_of("changes", 4).front(), testing::EndsWith(" ms"));
  part<QTableView>("changes").sortByColumn(1, Qt::DescendingOrder);
  EXPECT_EQ(column_of("changes", 1).front(), "64 Mi");
  type("filter", "ki");
  EXPECT_THAT(column_of("changes", 1), ElementsAre("256 Ki", "64 Ki", "16 Ki", "4 Ki", "1 Ki"));
}

TEST_F(Window, SavingKeepsAllRunsOrTheShownOnes) {
  open_run(scaled_run("old", 1));
  open_run(scaled_run("new", 2));
  choose_with_file("save", scratch / "all");
  choose_with_file("save-shown", scratch / "shown");
  EXPECT_THAT(open_recording(scratch / "all.syncscope").runs,
              ElementsAre(scaled_run("old", 1), scaled_run("new", 2)));
  EXPECT_THAT(open_recording(scratch / "shown.syncscope").runs, ElementsAre(scaled_run("new", 2)));
}

TEST_F(Window, ASavedFileOpensWithItsBaselineAndItsTicks) {
  open_run(scaled_run("pinned", 1));
  click("pin-link");
  open_run(scaled_run("ticked", 2));
  open_run(scaled_run("front", 3));
  open_run(scaled_run("unseen", 4));
  click_run(1);
  click_run(2, true);
  click("metric-time");
  const std::vector<Chart> drawn = charts().contents().charts();
  ASSERT_THAT(legend(), AllOf(Contains("pinned (events)"), Contains("ticked (events)")));
  choose_with_file("save", scratch / "all");

  start();
  window->documents().open(scratch / "all.syncscope");
  EXPECT_THAT(text_of("subtitle"), AllOf(StartsWith("front"), HasSubstr("against pinned")));
  click("metric-time");
  EXPECT_EQ(charts().contents().charts(), drawn);
  EXPECT_THAT(column_of("target-times", 0), IsEmpty());
  click("close-link");
  EXPECT_THAT(column_of("runs", 0), IsEmpty());
}

TEST_F(Window, AnOverlayFromAnotherDeviceIsSaidAboveTheChart) {
  open_run(scaled_run("here", 1));
  open_run(scaled_run("again", 1));
  click_run(1, true);
  EXPECT_FALSE(part("cautions").isVisible());
  RunData elsewhere = scaled_run("there", 1);
  elsewhere.start.device.name = "Another GPU";
  open_run(elsewhere);
  EXPECT_THAT(text_of("cautions"), HasSubstr("here ran on another device: Made-up GPU"));
}

TEST_F(Window, TheRooflineTakesItsRoofFromMeasuredCeilings) {
  window->run({.workloads = {{"saxpy", "1K,4K"}}, .sampling = {.count = 3}});
  wait_for_end();
  click("roofline");
  EXPECT_THAT(legend(), ElementsAre("SAXPY"));
  EXPECT_DOUBLE_EQ(charts().contents().charts().at(0).series.at(0).vertices.at(0).x, 2.0 / 12);
  click("measure-ceilings");
  wait_for_end();
  EXPECT_THAT(legend(), ElementsAre("SAXPY", StartsWith("Memory ")));
  EXPECT_THAT(charts().contents().charts().at(0).marks,
              ElementsAre(Field(&Mark::label, StartsWith("FP32"))));
  EXPECT_FALSE(part("measure-ceilings").isVisible());
}

TEST_F(Window, BlockSizesShowAsAHeatMapWithTheBestMarked) {
  window->documents().open_text(
      "n,block,time (us)\n1024,64,3\n1024,256,6\n4096,64,30\n4096,256,10\n");
  const std::vector<Chart>& drawn = charts().contents().charts();
  ASSERT_EQ(drawn.size(), 2U);
  EXPECT_THAT(drawn[0].title, HasSubstr("block=256"));
  EXPECT_THAT(text_of("headline"), HasSubstr("10 µs"));
  const auto tile = [](const char* row, const char* label) {
    return AllOf(Field(&Tile::row, row), Field(&Tile::label, label));
  };
  EXPECT_THAT(drawn[1].tiles, ElementsAre(tile("64", "best"), tile("64", "3.0×"),
                                          tile("256", "2.0×"), tile("256", "best")));
  const ChartScene& scene = charts().contents();
  const QPointF middle = scene.plot(1).tile_box(drawn[1].tiles[1], scene.plot(1).rows()).center();
  EXPECT_THAT(
      charts().readout_at(charts().mapFromScene(scene.box(1).topLeft() + middle)).toStdString(),
      AllOf(HasSubstr("block=64"), HasSubstr("30 µs")));
}

}  // namespace

}  // namespace syncscope
