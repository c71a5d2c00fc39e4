#include <QInputDialog>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTextBlock>

#include "tests/support/matchers.h"
#include "tests/ui/window_fixture.h"
#include "ui/charts/timeline_view.h"
#include "ui/program/output_pane.h"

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
                     {{SpanKind::timer, "main.cu:31 (wrong)", {}, Duration{7}, 0, -1, "main.cu:31"},
                      {SpanKind::work, "work", Duration{5}, Duration{90'000}}}}},
      .findings = {{"timer-stopped-early", Severity::warning, "Too early",
                    "main.cu:31 reads 7 µs."}},
      .finish = {Outcome::completed},
      .audit = AuditReport{.timers = {{parse_location("main.cu:31"), 1, Duration{7}, Duration{2000},
                                       Soundness::wrong}},
                           .kernels = {{"work", 2, Duration{4000}, Duration{2000}}}}};
  open_run(run);
  EXPECT_THAT(text_of("headline"), StartsWith("main.cu:31 reads 7"));
  EXPECT_THAT(column_of("timers", 5), ElementsAre("wrong"));
  EXPECT_THAT(column_of("kernels", 2), ElementsAre("4 ms"));
  part<QTableView>("timers").selectRow(0);
  EXPECT_THAT(part<TimelineView>("timeline").range().high,
              AllOf(testing::Gt(2000), testing::Lt(4000)));
  choose_with_file("export-trace", scratch / "audit");
  EXPECT_THAT(scratch.read("audit.trace.json"),
              AllOf(HasSubstr("traceEvents"), HasSubstr("main.cu:31")));

  click("repeat-link");
  EXPECT_FALSE(window->workbench().is_running());
  EXPECT_EQ(window->page().plan(), run.start.plan);
}

TEST_F(Window, AWholeCommandIsSplitAndAFailureIsACaution) {
  window->turn_to(Task::audit);
  type("program", "python3 'my train.py'");
  type("arguments", "--epochs 1");
  EXPECT_THAT(window->page().plan().audit.command,
              ElementsAre("python3", "my train.py", "--epochs", "1"));
  type("program", scratch.write("my program", "").c_str());
  EXPECT_THAT(window->page().plan().audit.command,
              ElementsAre(scratch / "my program", "--epochs", "1"));

  for (const char* program : {"no-such-program", "false"}) {
    type("program", program);
    click("run");
    wait_for_end();
    EXPECT_TRUE(part("cautions").isVisible() || part("notice").isVisible()) << program;
  }
  EXPECT_EQ(text_of("headline"), front_report().headline);
  EXPECT_THAT(text_of("cautions"), HasSubstr("status 1"));
}

TEST_F(Window, AFindingSelectsItsSpanAndItsLine) {
  part<QAction>("open-example").trigger();
  window->turn_to(Task::audit);
  EXPECT_THAT(text_of("headline"), HasSubstr("data loader at train_gpt2.py:"));
  click("go-to-cause");
  EXPECT_THAT(part<QPlainTextEdit>("source").textCursor().block().text().toStdString(),
              HasSubstr("letters.choices"));

  RunLibrary& runs = window->workbench().runs();
  runs.bring_to_front(std::ranges::find(runs.all(), Task::audit, [](const HeldRun& held) {
                        return held.run.task();
                      })->number);
  QAbstractButton& billed =
      finding_line([](const Finding& one) { return one.id == "copy-billed-for-kernel"; });
  EXPECT_THAT(text_of("span-readout"), StartsWith("wrong_six.cu:20 (wrong)")) << "the headline's";
  EXPECT_THAT(billed.text().toStdString(), StartsWith("wrong_six.cu:24: "));
  billed.click();
  ASSERT_TRUE(eventually([&] { return part("source").isVisible(); }));

  EXPECT_TRUE(eventually([&] { return part("finding-details").isVisible(); }));
  EXPECT_THAT(text_of("span-readout"), StartsWith("wrong_six.cu:24 (wrong)"));
  const QTextBlock line = part<QPlainTextEdit>("source").textCursor().block();
  EXPECT_THAT(line.text().toStdString(), HasSubstr("// copy-billed-for-kernel"));
  EXPECT_EQ(line.next().text().left(12), "↳ " + billed.text().section(": ", 1).left(10));
}

RunData audit_of(const std::filesystem::path& source, const std::string& date) {
  return {.start = {.plan = {.task = Task::audit, .audit = {{"./a"}}}, .date = date},
          .finish = {Outcome::completed},
          .audit = AuditReport{.timers = {{parse_location(source.filename().string() + ":2"), 1}},
                               .sources = {source}}};
}

TEST_F(Window, APrintedTimeIsMarkedInTheOutputAndLeadsToWhatItsTimerHolds) {
  RunData run = audit_of(scratch.write("a.cu", "one\ntwo\n"), "2999-01-01T00:00:00Z");
  run.output = "µ \x1b[1mbackward 2.1 ms\x1b[0m, limit 5 s\nother\n";
  const std::string line = "µ backward 2.1 ms, limit 5 s";
  const PrintedNumber backward{.line = line, .from = 3, .to = 18, .truth = Duration{20'000}};
  const PrintedNumber limit{.line = line, .from = 20, .to = 29};
  AuditReport report = run.audit.value_or(AuditReport{});
  report.timers[0].parts = {{PartKind::host, "host work", Duration{2100}},
                            {PartKind::kernel, "gemm", Duration{17'900}, true}};
  report.printed = {{.typical = backward,
                     .numbers = {backward},
                     .count = 1,
                     .location = report.timers[0].location,
                     .verdict = Soundness::wrong},
                    {.typical = limit, .numbers = {limit}, .count = 1}};
  run.audit = report;
  open_run(run);
  EXPECT_THAT(column_of("timers", 6),
              ElementsAre("leaves out 17.9 ms of gemm; holds host work 100%"));
  EXPECT_THAT(column_of("printed", 5), ElementsAre("wrong", "not matched"));
  auto& output = part<OutputPane>("output");
  EXPECT_EQ(output.remark_on(output.document()->firstBlock()), "takes 20 ms · not matched");
  EXPECT_EQ(output.remark_on(output.document()->lastBlock()), "");
  ASSERT_THAT(output.extraSelections(), SizeIs(2));
  QTextCursor marked = output.extraSelections().front().cursor;
  EXPECT_EQ(marked.selectedText(), "backward 2.1 ms");
  marked.setPosition(marked.selectionStart() + 2);
  QTest::mouseClick(output.viewport(), Qt::LeftButton, {}, output.cursorRect(marked).center());
  EXPECT_THAT(part("timer-contents").accessibleDescription().toStdString(), HasSubstr("gemm"));

  run.output.clear();
  open_run(run);
  EXPECT_EQ(output.remark_on(output.document()->lastBlock()), "takes 20 ms · not matched");
}

TEST_F(Window, TheSourceSaysWhenItHasChangedOrIsGone) {
  const std::filesystem::path source = scratch.write("a.cu", "one\r\ntwo\r\nthree");
  open_run(audit_of(source, "2999-01-01T00:00:00Z"));
  EXPECT_EQ(text_of("source-state"), "1 note");
  EXPECT_THAT(part<QPlainTextEdit>("source").toPlainText().toStdString(),
              AllOf(StartsWith("one\ntwo\n↳ "), HasSubstr("sound")));
  open_run(audit_of(source, "2001-01-01T00:00:00Z"));
  EXPECT_EQ(part("source-state").property("role"), "warning");
  open_run(audit_of(scratch / "gone.cu", "2001-01-01T00:00:00Z"));
  EXPECT_THAT(text_of("source-state"), HasSubstr("gone.cu"));
}

TEST_F(Window, ASweptAuditDrawsEachTimerAndShowsTheLineToAdd) {
  RunData run = audit_of(scratch.write("a.cu", "one\ntwo\nthree\n"), "2999-01-01T00:00:00Z");
  run.start.plan.axes = {{"n", "1K,4K"}};
  std::vector<AuditedTimer> timers;
  for (const Size n : {1024, 4096}) {
    timers.push_back({parse_location("a.cu:2"), 1, Duration{5}, Duration{n}, Soundness::wrong});
    timers.back().at = at_size(n);
  }
  run.audit = AuditReport{.timers = timers, .sources = {scratch / "a.cu"}};
  run.findings = {{"timer-stopped-early", Severity::warning, "Too early"}};
  run.findings[0].occurrence = {.location = parse_location("a.cu:2"),
                                .addition = Addition{parse_location("a.cu:3"), "wait();"}};
  open_run(run);
  EXPECT_TRUE(charts().isVisible());
  EXPECT_THAT(legend(), SizeIs(2));
  EXPECT_THAT(part<QPlainTextEdit>("source").toPlainText().toStdString(),
              testing::ContainsRegex("three\n↳ [^\n]*wait\\(\\);"));
  click("audit-timeline");
  EXPECT_FALSE(charts().isVisible());
  choose_with_file("export-sarif", scratch / "found");
  EXPECT_THAT(scratch.read("found.sarif"), HasSubstr("timer-stopped-early"));
}

TEST_F(Window, AnAuditTakesAxesAndLocationsToIgnoreAndCanRequireTimers) {
  window->turn_to(Task::audit);
  type("program", "echo {n}");
  type("ignored", "a.cu:3 'my b.py'");
  click("require-timers");
  click("add-axis");
  type("axis-name", "n");
  type("axis-values", "1K,4K");
  click("run");
  wait_for_end();
  EXPECT_THAT(last_run().start.plan.audit.ignored, ElementsAre("a.cu:3", "my b.py"));
  EXPECT_EQ(part<QPlainTextEdit>("output").toPlainText(), "1024\n4096");
  EXPECT_TRUE(last_run().lacks_required_timers());
  EXPECT_EQ(text_of("no-findings"), front_report().when_no_findings);
}

TEST_F(Window, TheEditorGetsTheFileAndTheLineAsWords) {
  open_run(audit_of(scratch.write("a b;$(c).cu", "one\ntwo\n"), "2999-01-01T00:00:00Z"));
  window->preferences().set_editor("no-such-editor");
  part<QAbstractButton>("edit-source").click();
  EXPECT_THAT(text_of("notice-text"), HasSubstr("\"no-such-editor\" cannot be started"));

  window->preferences().set_editor("");
  answer<QInputDialog>([](QInputDialog& dialog) {
    dialog.setTextValue("cp {file} {file}.{line}");
    dialog.accept();
  });
  part<QAbstractButton>("edit-source").click();
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(scratch / "a b;$(c).cu.2"); }));
}

TEST_F(Window, AProfileIsAJobOfTheSamePage) {
  window->turn_to(Task::audit);
  type("ignored", "a.cu");
  EXPECT_EQ(text_of("headline"), page_kind_of(Task::audit).question);
  click("job-profile");
  EXPECT_EQ(text_of("headline"), page_kind_of(Task::profile).question);
  EXPECT_FALSE(part("ignored").isVisible());
  type("program", "true");
  EXPECT_EQ(window->page().plan().task, Task::profile);
  EXPECT_THAT(window->page().plan().audit.command, ElementsAre("true"));
  EXPECT_FALSE(window->page().plan().replays());
  click("replay");
  EXPECT_TRUE(window->page().plan().replays());
  type("replay-kernels", "gemm 'add<float, 4>'");
  EXPECT_THAT(window->page().plan().audit.replayed, ElementsAre("gemm", "add<float, 4>"));
  click("replay");
  EXPECT_FALSE(part("replay-kernels").isVisible());
  EXPECT_FALSE(window->page().plan().replays());
  click("run");
  wait_for_end();
  EXPECT_EQ(text_of("headline"), front_report().headline);
}

TEST_F(Window, AProfileIsKeptRepeatedAndSavedAsAProfile) {
  measure({.task = Task::profile, .audit = {.command = {"true"}}});
  click("repeat-link");
  wait_for_end();
  click("pin-link");
  choose_with_file("save-plan", scratch / "plan");
  window->close();

  start();
  EXPECT_EQ(window->turn_to(Task::profile).task(), Task::audit);
  EXPECT_THAT(column_of("runs", 0), ElementsAre("Run 2", "Run 1"));
  EXPECT_EQ(last_run().task(), Task::profile);
  EXPECT_EQ(window->runs().baseline(Task::audit), &window->runs().all().back());
  EXPECT_EQ(window->page().plan().task, Task::profile);

  measure({.task = Task::audit, .audit = {.command = {"true"}}});
  EXPECT_FALSE(part("pin-link").isVisible());
  EXPECT_FALSE(window->page().comparison());
  window->documents().open(scratch / "plan.json");
  EXPECT_EQ(window->page().plan().task, Task::profile);
}

TEST_F(Window, ASortedRowStillSelectsItsOwnSourceLine) {
  RunData run = audit_of(scratch.write("a.cu", "one\ntwo\nthree\n"), "2999-01-01T00:00:00Z");
  const Location third{"a name that is not its path", scratch / "a.cu", 3};
  run.audit = AuditReport{.timers = {{parse_location("a.cu:1"), 1}, {third, 2}},
                          .sources = {scratch / "a.cu"}};
  open_run(run);
  part<QTableView>("timers").sortByColumn(2, Qt::DescendingOrder);
  for (const auto& [row, code] : {std::pair{0, "three"}, {1, "one"}}) {
    part<QTableView>("timers").selectRow(row);
    EXPECT_EQ(part<QPlainTextEdit>("source").textCursor().block().text(), code);
  }
}

TEST_F(Window, AProfilesSynchronisationSelectsItsSpanAndTwoProfilesCompare) {
  const auto profile_at = [&](double microseconds) {
    RunData run = audit_of(scratch.write("a.cu", "one\ntwo\n"), "2999-01-01T00:00:00Z");
    run.start.plan.task = Task::profile;
    run.finish.outcome = Outcome::completed;
    run.audit =
        AuditReport{.kernels = {{"work", 1, Duration{microseconds}, Duration{microseconds}}},
                    .sources = {scratch / "a.cu"},
                    .splits = {{Duration{500}, Duration{300}, Duration{100}, Duration{100}}},
                    .waits = {{parse_location("a.cu:2"), 1, Duration{100}, Duration{300}}}};
    run.audit->kernels[0].replay = {1, Duration{300}, Duration{100}, Duration{310},
                                    ReplayDifference::cache};
    run.points = {{{"work"}, "cupti"}};
    run.points[0].summary = Summary{1, Duration{microseconds}};
    run.timelines = {
        {kProfileTimeline,
         "Made up",
         "CUPTI",
         {{SpanKind::timer, "a.cu:2 (costly)", Duration{50'000}, Duration{50'300}, 0, -1, "a.cu:2"},
          {SpanKind::work, "work", {}, Duration{90'000}}}}};
    return run;
  };
  open_run(profile_at(300));
  EXPECT_THAT(text_of("headline"),
              AllOf(HasSubstr("60%"), HasSubstr("a.cu:2"), HasSubstr("100 µs")));
  click("audit-curves");
  EXPECT_THAT(window->page().sheet().charts, testing::SizeIs(3));
  EXPECT_EQ(part<QTableView>("replays").model()->index(0, 5).data().toString(), "cache");
  part<QTableView>("syncs").selectRow(0);
  EXPECT_THAT(part<TimelineView>("timeline").range().low,
              AllOf(testing::Gt(48'000), testing::Lt(50'000)));

  EXPECT_FALSE(window->page().comparison());
  part<QAction>("pin").trigger();
  open_run(profile_at(900));
  EXPECT_TRUE(has_regression());
  EXPECT_TRUE(part("kernel-changes").isVisible());
}

}  // namespace

}  // namespace syncscope
