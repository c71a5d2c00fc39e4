#include <QPlainTextEdit>
#include <QTableView>

#include "tests/support/matchers.h"
#include "tests/ui/window_fixture.h"

namespace syncscope {
namespace {

TEST_F(Window, AProgramIsAuditedWithItsArgumentsInItsFolder) {
  window->turn_to(Task::audit);
  EXPECT_FALSE(part("run").isEnabled());
  scratch.write("greeting", "<b>hello</b>\n");
  type("program", "sh");
  type("arguments", "-c 'cat greeting; exit 3'");
  type("folder", QString::fromStdString(scratch.path()));
  click("run");
  wait_for_end();
  EXPECT_EQ(part<QPlainTextEdit>("output").toPlainText(), "<b>hello</b>");
  EXPECT_TRUE(part("output").isVisible());
  EXPECT_THAT(window->page().sheet().subtitle, HasSubstr("exited with status 3"));
}

TEST_F(Window, AnAuditFromAFileShowsItsFindingsAndIsNotRunAgainUnseen) {
  const RunData run{
      .start = {.plan = {.task = Task::audit, .audit = {{"touch", scratch / "ran"}}},
                .date = "2026-01-02"},
      .timelines = {{"audit",
                     "Made up",
                     "CUPTI",
                     {{SpanKind::timer, "main.cu:31", {}, Duration{7}},
                      {SpanKind::work, "work", Duration{5}, Duration{90'000}}}}},
      .findings = {{"timer-stopped-early", Severity::warning, "Too early",
                    "main.cu:31 reads 7 µs."}},
      .finish = {Outcome::completed},
      .audit =
          AuditReport{.timers = {{"main.cu:31", 1, Duration{7}, Duration{2000}, Soundness::wrong}},
                      .kernels = {{"work", 2, Duration{4000}, Duration{2000}}}}};
  open_run(run);
  EXPECT_THAT(text_of("headline"), StartsWith("main.cu:31 reads 7"));
  EXPECT_THAT(column_of("audited-timers", 4), ElementsAre("wrong"));
  EXPECT_THAT(column_of("audited-kernels", 2), ElementsAre("4 ms"));
  part<QTableView>("audited-timers").selectRow(0);
  EXPECT_THAT(window->page().sheet().timeline_range,
              testing::Optional(Field(&Range::high, AllOf(testing::Gt(2000), testing::Lt(4000)))));
  choose_with_file("export-trace", scratch / "audit");
  EXPECT_THAT(scratch.read("audit.trace.json"),
              AllOf(HasSubstr("traceEvents"), HasSubstr("main.cu:31")));

  click("repeat-link");
  EXPECT_FALSE(window->workbench().is_running());
  EXPECT_EQ(window->page().plan(), run.start.plan);
}

}  // namespace

}  // namespace syncscope
