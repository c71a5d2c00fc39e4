#include "core/io/history.h"

#include "core/io/document.h"
#include "tests/ui/window_fixture.h"

namespace syncscope {
namespace {

Plan quick_plan(const char* workload) {
  return {.workloads = {{workload, "8,16"}}, .sampling = {.count = 2}};
}

TEST_F(Window, RunsComeBackWithTheirNamesColorsAndBaseline) {
  measure(quick_plan("copy"));
  click("pin-link");
  measure(quick_plan("saxpy"));
  measure(quick_plan("copy"));
  window->runs().rename(window->runs().all().back().number, "tuned");
  const RunData newest = last_run();
  const auto cards = [&] {
    std::vector<RunCard> all;
    for (const HeldRun& held : window->runs().all()) all.push_back(held.card);
    return all;
  };
  const std::vector<RunCard> before = cards();
  EXPECT_NE(before[0].color, before[1].color);

  start();
  EXPECT_EQ(cards(), before);
  EXPECT_EQ(last_run(), newest);
  EXPECT_THAT(column_of("runs", 0), ElementsAre("tuned", "Run 2", "Run 1"));
  EXPECT_THAT(text_of("subtitle"), HasSubstr("against Run 1"));
  EXPECT_FALSE(std::next(window->runs().all().begin())->is_loaded);
  click_run(1);
  EXPECT_THAT(window->page().shown_runs().runs.back().points,
              Each(Field(&Point::workload, "saxpy")));
}

TEST_F(Window, NamingARunThatTheHistoryHasDroppedKeepsIt) {
  measure(quick_plan("copy"));
  const History history(home().history);
  ASSERT_TRUE(eventually([&] { return history.cards().size() == 1; }));
  history.remove(history.cards().at(0));
  window->runs().rename(window->runs().all().back().number, "wanted");
  start();
  EXPECT_THAT(column_of("runs", 0), ElementsAre("wanted"));
}

TEST_F(Window, ANameFromAnotherWindowOutlastsThisOnesChanges) {
  measure(quick_plan("copy"));
  const History history(home().history);
  ASSERT_TRUE(eventually([&] { return history.cards().size() == 1; }));
  RunCard card = history.cards().at(0);
  EXPECT_FALSE(card.is_permanent());
  card.name = "wanted";
  card.has_default_name = false;
  history.update(card);
  ASSERT_TRUE(eventually([&] {
    window->runs().catch_up();
    return last_run().name == "wanted";
  }));
  for (int time = 0; time < 2; ++time) click("pin-link");
  window.reset();
  EXPECT_THAT(history.cards(), ElementsAre(card));
}

TEST_F(Window, AScriptsRecordingSurvivesAKillAndIsNotReplacedByAnEmptyRun) {
  scratch.write("long.json",
                R"({"workloads": ["spin"], "sizes": "1000:9000:+1", "device": "cpu"})");
  scratch.write("huge.json", R"({"workloads": ["copy"], "sizes": "2^50", "device": "cpu"})");
  const std::string script = "'" SYNCSCOPE_DESKTOP "' --export r.syncscope --run ";
  const Printed killed = scratch.shell(
      script +
      "long.json & until grep -qs '\"size\":1001' r.syncscope; do kill -0 $! || exit 9; "
      "sleep 0.02; done; kill -KILL $!; wait $!");
  ASSERT_EQ(killed.status, 137) << killed.err;
  const Printed empty = scratch.shell(script + "huge.json");
  EXPECT_EQ(empty.status, 1);
  EXPECT_THAT(empty.err, HasSubstr("r.partial.syncscope"));
  EXPECT_GE(median_at(open_recording(scratch / "r.syncscope").runs.at(0), 1000, "events"), 1000);
  EXPECT_THAT(failures_of(open_recording(scratch / "r.partial.syncscope").runs.at(0)),
              Not(IsEmpty()));
}

TEST_F(Window, DeletingHasUndo) {
  measure(quick_plan("copy"));
  measure(quick_plan("saxpy"));
  part("runs").setFocus();
  QTest::keyClick(&part("runs"), Qt::Key_Delete);
  QTest::keyClick(&part("runs"), Qt::Key_Delete);
  EXPECT_THAT(column_of("runs", 0), IsEmpty());
  part<QAction>("undo").trigger();
  EXPECT_THAT(column_of("runs", 0), ElementsAre("Run 1"));
  start();
  EXPECT_THAT(column_of("runs", 0), ElementsAre("Run 1"));
  EXPECT_THAT(last_run().points, testing::SizeIs(4));
}

TEST_F(Window, RunsAreSearchedAndTheirNumbersDoNotSkip) {
  measure(quick_plan("copy"));
  window->turn_to(Task::calibration);
  measure({.task = Task::calibration, .sampling = {.count = 2}});
  for (const char* workload : {"saxpy", "copy", "reduce"}) measure(quick_plan(workload));
  type("run-search", "COPY cpu");
  EXPECT_THAT(column_of("runs", 0), ElementsAre("Run 3", "Run 1"));
}

TEST_F(Window, APastedTableIsKeptAndAFileIsNot) {
  window->documents().open_text("n,ms\n1,2\n2,3\n");
  open_run(overlay_run());
  start();
  EXPECT_THAT(column_of("runs", 0), ElementsAre("Pasted table"));
}

TEST_F(Window, ARunThatCannotBeReadSaysSoAndTheOthersOpen) {
  measure(quick_plan("copy"));
  measure(quick_plan("saxpy"));
  const std::string id = window->runs().all().front().card.id;
  window.reset();
  scratch.write("runs/" + id + ".syncscope", "{\"damaged");
  start();
  click_run(1);
  EXPECT_THAT(text_of("notice-text"), HasSubstr(id));
  EXPECT_THAT(window->page().shown_runs().runs.at(0).points,
              Each(Field(&Point::workload, "saxpy")));
}

TEST_F(Window, TheExampleClosesAndOffersItsSettings) {
  measure(quick_plan("copy"));
  EXPECT_FALSE(part("use-settings").isVisible());
  part<QAction>("open-example").trigger();
  EXPECT_THAT(column_of("runs", 0),
              ElementsAre("Example", "Example", "Example", "Example", "Run 1"));
  ASSERT_TRUE(part("use-settings").isVisible());
  click("use-settings");
  EXPECT_THAT(window->page().plan().workloads,
              ElementsAre(WorkloadChoice{"vector-add", "2:256M:x2"}));
  EXPECT_FALSE(part("use-settings").isVisible());
  click("close-link");
  EXPECT_THAT(window->runs().all(), testing::SizeIs(1));
  EXPECT_THAT(text_of("subtitle"), StartsWith("CPU queue"));
}

}  // namespace
}  // namespace syncscope
