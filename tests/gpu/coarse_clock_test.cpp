#include <algorithm>

#include "core/statistics/statistics.h"
#include "kernels/system_backend.h"
#include "tests/support/coarse_backend.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

/// The real GPU, with its stamps cut to the ticks of a card from before Hopper.
class CoarsenedGpu : public testing::Test {
 protected:
  void SetUp() override {
    const Survey survey = real.survey();
    if (!survey.devices.front().is_gpu) GTEST_SKIP() << survey.notice;
    if (add(real, kKi).points.at(0).tick > kOldTick / 2) GTEST_SKIP() << "Its clock is coarse.";
  }

  static RunData add(Backend& backend, Size size) {
    return run_to_end(
        backend, {.workloads = {{"vector-add", std::to_string(size)}}, .timers = {"calibrated"}});
  }

  SystemBackend real{cli_path()};
  CoarseBackend coarse{real};
};

TEST_F(CoarsenedGpu, TimesAreThoseOfTheFineClockAndTheirIntervalsHoldThem) {
  int near = 0;
  int covered = 0;
  for (Size step = 1; step <= 200; ++step) {
    const Point point = add(coarse, step * 10 * kKi).points.at(0);
    ASSERT_NEAR(point.tick.count(), kOldTick.count(), 1e-6);
    const Duration fine =
        median_of(coarse.fine_samples_of(point), gated_step({}, point.correction)) -
        point.correction;
    const Summary summary = point.summary.value_or(Summary{});
    near += std::chrono::abs(summary.median - fine) <= Duration{0.3} ? 1 : 0;
    covered += summary.bounds().holds(fine) ? 1 : 0;
  }
  EXPECT_GE(near, 198);
  EXPECT_GE(covered, 190);
}

TEST_F(CoarsenedGpu, TwoHundredUnchangedPairsRaiseNoAlarm) {
  RunData before = add(coarse, 256 * kKi);
  for (int pair = 0; pair < 200; ++pair) {
    const RunData after = add(coarse, 256 * kKi);
    EXPECT_THAT(compared(before, after).objections(), IsEmpty()) << pair;
    before = after;
  }
}

}  // namespace
}  // namespace syncscope
