#include "core/io/history.h"

#include <thread>

#include "tests/support/matchers.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

RunCard store_one(const History& history, const std::string& name = {}) {
  RunData run = overlay_run();
  run.name = name;
  RunCard card{.id = new_run_id()};
  card.describe(run);
  history.store(card, run);
  return card;
}

TEST(History, TheOldestGoPastTheLimit) {
  const Scratch scratch;
  const History history(scratch / "runs", {.runs = 2});
  const RunCard named = store_one(history, "keep");
  const RunCard first = store_one(history);
  const RunCard second = store_one(history);
  EXPECT_THAT(history.cards(), ElementsAre(named, first, second));
  const RunCard third = store_one(history);
  EXPECT_THAT(history.cards(), ElementsAre(named, second, third));
  EXPECT_EQ(history.load(third), overlay_run());
}

TEST(History, NoLimitTakesARunThatTheUserNamedOrPinned) {
  for (const HistoryLimit limit : {HistoryLimit{.runs = 1}, HistoryLimit{.size = {1}}}) {
    const Scratch scratch;
    const History history(scratch / "runs", limit);
    const RunCard named = store_one(history, "keep");
    RunCard pinned = store_one(history);
    pinned.is_baseline = true;
    history.update(pinned);
    RunCard remote = store_one(history, "ssh gpu1");
    remote.has_default_name = true;
    history.update(remote);
    const RunCard newest = store_one(history);
    EXPECT_THAT(history.cards(), ElementsAre(named, pinned, newest));
  }
}

TEST(History, TheSizeLimitNeverTakesTheNewest) {
  const Scratch scratch;
  const History history(scratch / "runs", {.size = {1}});
  store_one(history);
  const RunCard newest = store_one(history);
  EXPECT_THAT(history.cards(), ElementsAre(newest));
}

TEST(History, TwoWritersLoseNothing) {
  const Scratch scratch;
  const auto write = [&] {
    for (int i = 0; i < 10; ++i) store_one(History(scratch / "runs"));
  };
  {
    const std::jthread one(write);
    const std::jthread other(write);
  }
  const History history(scratch / "runs");
  ASSERT_EQ(history.cards().size(), 20U);
  for (const RunCard& card : history.cards()) EXPECT_EQ(history.load(card), overlay_run());
}

TEST(History, AdoptsAVersionOneJournal) {
  const Scratch scratch;
  std::filesystem::copy_file(SYNCSCOPE_SOURCE "/tests/stored/1/journal.records",
                             scratch / "old.records");
  const History history(scratch / "runs");
  history.adopt(scratch / "old.records");
  ASSERT_EQ(history.cards().size(), 1U);
  EXPECT_EQ(history.load(history.cards()[0]).points.size(), 4U);
  EXPECT_FALSE(std::filesystem::exists(scratch / "old.records"));
}

}  // namespace
}  // namespace syncscope
