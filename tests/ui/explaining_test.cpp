#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTableView>
#include <QTextBlock>

#include "tests/support/counted_kernels.h"
#include "tests/support/fake_backend.h"
#include "tests/ui/window_fixture.h"
#include "ui/charts/timeline_view.h"
#include "ui/panels/meter_list.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

class ExplainingWindow : public Window {
 protected:
  void SetUp() override {
    gpu.script.counters = [this] { return conflicted(source); };
    start_with(gpu);
  }
  void TearDown() override { window.reset(); }

  std::string meters(const QString& id) const {
    return part(id).accessibleDescription().toStdString();
  }
  QPlainTextEdit& source_text() const {
    return *part("explain-view").findChild<QPlainTextEdit*>("source");
  }
  QTableView& sass() const { return *part("explain-view").findChild<QTableView*>("instructions"); }
  void explain_selected() const {
    click("explain-point");
    click("explain");
    wait_for_end();
  }

  const Plan one_size{.workloads = {{"work"}}, .sizes = "100", .explains = true};
  FakeBackend gpu;
  std::string source = scratch.write("tile.cu", "first\nsecond\nthird\n");
};

TEST_F(ExplainingWindow, TheButtonExplainsTheSelectedPointAndTheRunKeepsThat) {
  measure({.workloads = {{"work"}}, .sizes = "10,100"});
  EXPECT_FALSE(part("explain-view").isVisible());
  explain_selected();
  const std::vector<Finding> findings = front_report().findings;
  const auto conflicts = std::ranges::find(findings, "bank-conflicts", &Finding::id);
  ASSERT_NE(conflicts, findings.end());
  EXPECT_THAT(text_of("headline"), StartsWith(conflicts->title + " at tile.cu:3. A fix could cut"));
  EXPECT_THAT(text_of("explanation"), AllOf(HasSubstr("tile.cu:3"), HasSubstr(conflicts->remedy)));
  EXPECT_THAT(column_of("evidence", 0), testing::IsSupersetOf({"Time", "Bank conflicts"}));
  EXPECT_THAT(
      source_text().toPlainText().toStdString(),
      AllOf(StartsWith("first\nsecond\n↳ "), HasSubstr("MIO throttle"), HasSubstr("32-way")));
  EXPECT_THAT(column_of("runs", 0), SizeIs(1));

  start_with(gpu);
  EXPECT_THAT(window->page().shown_runs().runs.at(0).explanations,
              ElementsAre(Property(&Case::size, 100)));
  EXPECT_THAT(ids_of(window->page().shown_runs().runs.at(0).findings), Contains("bank-conflicts"));
}

TEST_F(ExplainingWindow, TheSourceOpensWithItsHottestLineInSight) {
  source = scratch.write("long.cu", std::string(400, '\n'));
  gpu.script.counters = [this] {
    Explanation one = counted();
    one.lines = {{source, 200, 0.9, {{"wait", 0.9}}}, {source, 5, 0.1, {{"wait", 0.1}}}};
    return one;
  };
  measure(one_size);
  const QPlainTextEdit& text = source_text();
  QCoreApplication::processEvents();
  EXPECT_EQ(text.textCursor().blockNumber(), 200) << "line 200, after the note on line 5";
  EXPECT_TRUE(text.viewport()->rect().contains(text.cursorRect().center()));
}

TEST_F(ExplainingWindow, InstructionsStandBesideTheSourceAndEachSelectsTheOther) {
  gpu.script.counters = [this] {
    Explanation one = conflicted(source);
    one.instructions = {{0, "S2R R0", "mov.u32", source, 1, 0.01, "wait"},
                        {16, "IMAD R1", "mad.lo", source, 2, 0.05, "wait"},
                        {32, "LDS R2", "ld.shared", source, 2, 0.5, "mio_throttle"},
                        {48, "BAR.SYNC", "bar.sync", source, 3, 0.44, "barrier"}};
    return one;
  };
  measure(one_size);
  QTableView& table = sass();
  EXPECT_EQ(table.model()->index(2, 2).data(), "mio throttle");
  EXPECT_EQ(table.currentIndex().row(), 3) << "the finding is at its line";
  table.selectRow(1);
  QPlainTextEdit& text = source_text();
  EXPECT_EQ(text.textCursor().block().text(), "second");
  EXPECT_EQ(part("explain-view").findChild<QLabel*>("instruction-ptx")->text(), "PTX: mad.lo");
  text.moveCursor(QTextCursor::Start);
  EXPECT_EQ(table.currentIndex().row(), 0);
}

TEST_F(ExplainingWindow, AFailureIsSaidInPlaceOfAnAnswer) {
  measure({.workloads = {{"work"}}, .sizes = "100"});
  gpu.script.wrong_result_at = 100;
  explain_selected();
  EXPECT_THAT(text_of("no-explanation"), HasSubstr("element 0 is wrong"));
}

TEST_F(ExplainingWindow, OnlyOneExplainedCaseOpensOnItsExplanation) {
  window->resize(1280, 720);
  measure(one_size);
  QTest::qWait(20);
  EXPECT_THAT(text_of("headline"), AllOf(HasSubstr("bank conflicts"), Not(HasSubstr("timer"))));
  EXPECT_FALSE(charts().isVisible());
  EXPECT_GT(source_text().height(), 300);
  click("metric-time");
  EXPECT_TRUE(charts().isVisible() && part("details").isVisible());

  measure(one_size);
  EXPECT_TRUE(part("explain-view").isVisible());
  measure({.workloads = {{"work"}}, .sizes = "100"});
  EXPECT_TRUE(charts().isVisible());
  measure({.workloads = {{"work"}}, .sizes = "99,100", .explains = true});
  EXPECT_TRUE(charts().isVisible());

  finding_line([](const Finding& finding) { return finding.id == "bank-conflicts"; }).click();
  QCoreApplication::processEvents();
  EXPECT_TRUE(part("explain-view").isVisible());
  EXPECT_THAT(text_of("subtitle"), HasSubstr("100"));
  QTest::keyClick(&part("explained-case"), Qt::Key_Up);
  EXPECT_THAT(text_of("subtitle"), HasSubstr("99"));
  EXPECT_TRUE(part("explanation-chart").isVisible()) << "only the last size has source lines";
}

TEST_F(ExplainingWindow, ABarIsAsLongAsItsShareOfThePeak) {
  const auto bar_of_dram = [this](double percent) {
    using enum Counter;
    gpu.script.counters = [percent] {
      return counted({{dram, percent}, {l2, 1}, {l1, 1}, {sm, 1}});
    };
    measure(one_size);
    QTest::qWait(20);
    const QImage image = part("units").grab().toImage();
    double filled = 0;
    double empty = 0;
    for (int x = 0; x < image.width(); ++x) {
      const QColor color =
          image.pixelColor(x, MeterPainter::header_height() + MeterPainter::row_height() / 2);
      filled += color == current_theme().color(Color::blue) ? 1 : 0;
      empty += color == current_theme().grid ? 1 : 0;
    }
    return filled / (filled + empty);
  };
  EXPECT_NEAR(bar_of_dram(5), 0.05, 0.02);
  EXPECT_NEAR(bar_of_dram(50), 0.5, 0.02);
}

TEST_F(ExplainingWindow, TheBaselineOrAnotherCandidateGetsAColumn) {
  gpu.script.counters = [] { return counted(); };
  measure(one_size);
  EXPECT_THAT(meters("units"), AllOf(HasSubstr("DRAM 90%\n"), Not(HasSubstr("Baseline"))));
  window->runs().toggle_baseline(1);
  EXPECT_THAT(meters("units"), Not(HasSubstr("Baseline")));
  gpu.script.counters = [this] { return conflicted(source); };
  measure(one_size);
  EXPECT_TRUE(part("explain-view").isVisible());
  EXPECT_THAT(meters("units"), AllOf(HasSubstr("Current Baseline"), HasSubstr("DRAM 45% 90%")));
  EXPECT_THAT(meters("stalls"),
              AllOf(HasSubstr("Long scoreboard 80% 80%"), HasSubstr("All else 16% 16%")));

  window->runs().toggle_baseline(1);
  measure({.workloads = {{"work"}, {"rival"}}, .sizes = "100", .explains = true});
  click("explain-point");
  EXPECT_THAT(meters("units"), testing::ContainsRegex("Current ([Ww]ork|[Rr]ival)"));
}

TEST_F(ExplainingWindow, ItExportsAsAPictureWithItsCodeAsText) {
  source = scratch.write("tile.cu", "first\n<b>second & so\nthird\n");
  measure(one_size);
  export_to(scratch / "why.svg");
  EXPECT_THAT(scratch.read("why.svg"),
              AllOf(HasSubstr("L1 and shared"), HasSubstr("Long scoreboard"),
                    HasSubstr("&lt;b&gt;second &amp; so")));
  click("metric-time");
  export_to(scratch / "time.svg");
  EXPECT_THAT(scratch.read("time.svg"), Not(HasSubstr("Long scoreboard")));
}

TEST_F(Window, ATracedPointKeepsItsTimelineAndNoOtherPointHasIt) {
  const auto timeline = [this] {
    part<QTabWidget>("details").setCurrentWidget(
        window->page().findChild<TimelineView*>()->parentWidget());
    const TimelineRows* const rows = window->page().findChild<TimelineView*>()->rows();
    return rows ? std::optional(rows->timeline()) : std::nullopt;
  };
  measure({.workloads = {{"spin", "1000,2000"}}, .sampling = {.count = 2}});
  EXPECT_FALSE(timeline());
  click("trace");
  wait_for_end();
  const std::optional<Timeline> traced = timeline();
  ASSERT_TRUE(traced);

  start();
  EXPECT_EQ(timeline().value_or(Timeline{}).title, traced.value_or(Timeline{}).title);
  auto& points = part<QTableView>("points");
  points.selectRow(1 - points.currentIndex().row());
  EXPECT_FALSE(timeline());
}

TEST_F(Window, ExplainingIsAChoiceOfASweepAndOfAProfile) {
  click("explain-all");
  click("counters");
  const Plan plan = window->page().plan();
  EXPECT_EQ(std::pair(plan.explains, plan.reads_counters), std::pair(true, false));

  window->turn_to(Task::audit);
  type("program", "true");
  click("job-profile");
  click("replay");
  click("explain-all");
  EXPECT_TRUE(window->page().plan().explains);
  click("replay");
  EXPECT_FALSE(window->page().plan().explains);
}

}  // namespace
}  // namespace syncscope
