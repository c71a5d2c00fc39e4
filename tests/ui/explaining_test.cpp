#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTableView>
#include <QTextBlock>

#include "tests/support/counted_kernels.h"
#include "tests/support/fake_backend.h"
#include "tests/ui/window_fixture.h"

namespace syncscope {
namespace {

class ExplainingWindow : public Window {
 protected:
  void SetUp() override {
    gpu.script.counters = [this] { return conflicted(source); };
    start_with(gpu);
  }
  void TearDown() override { window.reset(); }

  void turn_to_explanation() const {
    part<QTabWidget>("details").setCurrentWidget(part("evidence").parentWidget());
  }

  FakeBackend gpu;
  std::string source = scratch.write("tile.cu", "first\nsecond\nthird\n");
};

TEST_F(ExplainingWindow, TheButtonExplainsTheSelectedPointAndTheRunKeepsThat) {
  measure({.workloads = {{"work"}}, .sizes = "10,100"});
  turn_to_explanation();
  EXPECT_FALSE(part("explanation-title").isVisible());
  click("explain");
  wait_for_end();
  const std::vector<Finding> findings = front_report().findings;
  const auto conflicts = std::ranges::find(findings, "bank-conflicts", &Finding::id);
  ASSERT_NE(conflicts, findings.end());
  EXPECT_THAT(findings, Contains(Field(&Finding::title, text_of("explanation-title"))));
  EXPECT_THAT(text_of("explanation"), AllOf(HasSubstr("tile.cu:3"), HasSubstr(conflicts->remedy)));
  EXPECT_THAT(column_of("evidence", 0), Not(IsEmpty()));
  EXPECT_THAT(part<QPlainTextEdit>("source").toPlainText().toStdString(),
              AllOf(StartsWith("first\nsecond\n↳ "), HasSubstr("55%"), HasSubstr("32")));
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
  measure({.workloads = {{"work"}}, .sizes = "100"});
  turn_to_explanation();
  click("explain");
  wait_for_end();
  auto& text = part<QPlainTextEdit>("source");
  part<QTabWidget>("details").setCurrentWidget(text.parentWidget()->parentWidget());
  QCoreApplication::processEvents();
  EXPECT_THAT(text.textCursor().block().next().text().toStdString(), HasSubstr("90%"));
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
  measure({.workloads = {{"work"}}, .sizes = "100", .explains = true});
  auto& table = part<QTableView>("instructions");
  EXPECT_THAT(column_of("instructions", 2), ElementsAre("wait", "wait", "mio throttle", "barrier"));
  EXPECT_EQ(table.currentIndex().row(), 3) << "the finding is at its line";
  table.selectRow(1);
  auto& text = part<QPlainTextEdit>("source");
  EXPECT_EQ(text.textCursor().block().text(), "second");
  EXPECT_EQ(text_of("instruction-ptx"), "PTX: mad.lo");
  text.moveCursor(QTextCursor::Start);
  EXPECT_EQ(table.currentIndex().row(), 0);
}

TEST_F(ExplainingWindow, AFailureIsSaidInPlaceOfAnAnswer) {
  measure({.workloads = {{"work"}}, .sizes = "100"});
  turn_to_explanation();
  gpu.script.wrong_result_at = 100;
  click("explain");
  wait_for_end();
  EXPECT_THAT(text_of("explanation"), HasSubstr("element 0 is wrong"));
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
