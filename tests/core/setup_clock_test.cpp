#include "core/device/setup_clock.h"

#include "core/os/process.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

using SetupEnd = std::pair<int, std::string>;

/// The second in which code is ended, and why, if it does `each_second` until second `until`.
SetupEnd end_of_setup(std::optional<Duration> limit, TreeUsage each_second, int until = 9999) {
  TreeUsage usage;
  SetupClock clock(limit, [&] { return usage; });
  for (int second = 1;; ++second) {
    if (second <= until) {
      usage.cpu_time += each_second.cpu_time;
      usage.disk_blocks += each_second.disk_blocks;
    }
    if (const auto reason = clock.advance(std::chrono::seconds(1))) return {second, *reason};
  }
}

TEST(SetupClock, IdleCodeEndsSoonAndBusyCodeHasMinutes) {
  const TreeUsage polling{std::chrono::milliseconds(10)};
  const TreeUsage compiling{std::chrono::seconds(2)};
  const TreeUsage loading{.disk_blocks = 8};
  EXPECT_THAT(end_of_setup({}, polling), testing::Pair(31, StartsWith("it was idle for 30")));
  EXPECT_THAT(end_of_setup({}, compiling), testing::Pair(601, HasSubstr("setup limit of 600 s")));
  EXPECT_EQ(end_of_setup({}, loading).first, 601);
  EXPECT_EQ(end_of_setup({}, compiling, 100).first, 130);
}

TEST(SetupClock, AGivenLimitReplacesBoth) {
  EXPECT_EQ(end_of_setup(std::chrono::hours(1), {}).first, 3601);
  EXPECT_EQ(end_of_setup(std::chrono::seconds(5), {std::chrono::seconds(1)}).first, 6);
}

TEST(SetupClock, EachStretchHasTheWholeLimit) {
  SetupClock clock(std::chrono::seconds(5));
  EXPECT_FALSE(clock.advance(std::chrono::seconds(4)));
  clock.restart();
  EXPECT_FALSE(clock.advance(std::chrono::seconds(4)));
  EXPECT_TRUE(clock.advance(std::chrono::seconds(4)));
}

TEST(ProcessTree, AGrandchildsWorkCountsAndItCanBeKilled) {
  const Duration before = usage_of_our_tree().cpu_time;
  Process shell({"sh", "-c", "(ulimit -t 20; while :; do :; done); exit $?"});
  std::string ignored;
  while (!shell.has_ended() &&
         usage_of_our_tree().cpu_time < before + std::chrono::milliseconds(50))
    shell.exchange(ignored, std::chrono::milliseconds(10));
  ASSERT_FALSE(shell.has_ended());
  kill_descendants(shell.id());
  EXPECT_EQ(shell.finish(), "exited with status 137");
}

}  // namespace
}  // namespace syncscope
