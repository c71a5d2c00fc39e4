#include "core/analysis/comparison.h"

#include <algorithm>
#include <random>

#include "core/io/markdown_report.h"
#include "core/io/recording_file.h"
#include "core/statistics/rank_test.h"
#include "core/statistics/statistics.h"
#include "tests/support/matchers.h"
#include "tests/support/runs.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

/// `points` points of `samples` noisy samples each, about `median` µs.
RunData noisy_run(unsigned seed, double median, Size points = 1, int samples = 60,
                  double noise = 0.02) {
  std::mt19937 random(seed);
  std::lognormal_distribution<double> scatter(0, noise);
  RunData run = overlay_run();
  run.points.clear();
  for (Size size = 1; size <= points; ++size) {
    Point& point = run.points.emplace_back(Point{{"add", at_size(size)}, "events"});
    for (int i = 0; i < samples; ++i) point.samples.emplace_back(median * scatter(random));
    point.summary = summarize(point.samples);
  }
  return run;
}

Comparison compared(const RunData& before, const RunData& after,
                    double threshold = kDefaultThreshold) {
  return compare({&before, 1}, {&after, 1}, threshold);
}

TEST(Comparison, AChangeMustBeBothRealAndLargeEnough) {
  const auto trend = [](double after, double threshold) {
    return compared(noisy_run(1, 100), noisy_run(2, after), threshold).changes.at(0).trend;
  };
  EXPECT_EQ(trend(120, 0.05), Trend::slower);
  EXPECT_EQ(trend(80, 0.05), Trend::faster);
  EXPECT_EQ(trend(100, 0.05), Trend::same);
  EXPECT_EQ(trend(120, 0.30), Trend::same);
  EXPECT_EQ(
      compared(noisy_run(1, 100, 1, 3, 0.3), noisy_run(2, 120, 1, 3, 0.3)).changes.at(0).trend,
      Trend::ambiguous);
}

TEST(Comparison, TheRatiosIntervalHoldsTheTrueRatio) {
  const Comparison comparison = compared(noisy_run(1, 100, 200), noisy_run(2, 110, 200));
  const auto holds = [](const Change& change) {
    return change.ratio_low < 1.1 && change.ratio_high > 1.1;
  };
  EXPECT_GE(std::ranges::count_if(comparison.changes, holds), 186);
}

TEST(Comparison, ManyUnchangedPointsRaiseNoAlarm) {
  EXPECT_FALSE(
      compared(noisy_run(1, 100, 500, 20, 0.2), noisy_run(2, 100, 500, 20, 0.2)).has_regression());
}

TEST(Comparison, ANewFailureIsARegressionAndOtherMachinesAreWarnedOf) {
  RunData after = noisy_run(2, 100, 2);
  EXPECT_THAT(compared(noisy_run(1, 100, 2), after).warnings, IsEmpty());
  after.points[1] = {{"add", at_size(2)}, "events", Status::wrong_result};
  after.start.device.name = "Other GPU";
  const Comparison comparison = compared(noisy_run(1, 100, 2), after);
  EXPECT_TRUE(comparison.has_regression());
  EXPECT_THAT(comparison.warnings, Contains(HasSubstr("Other GPU")));
}

TEST(Comparison, AGuessedLaunchIsNoted) {
  RunData after = noisy_run(2, 150, 2);
  after.points[1].launch = Launch::guessed;
  EXPECT_THAT(compared(noisy_run(1, 100, 2), after).changes,
              ElementsAre(Field(&Change::note, ""), Field(&Change::note, "guessed launch")));
}

TEST(RankTest, HolmRaisesEachPByItsRank) {
  EXPECT_THAT(holm_adjusted({0.04, 0.01, 0.03, 0.5}),
              testing::Pointwise(testing::DoubleEq(), {0.09, 0.04, 0.09, 0.5}));
}

TEST(RankTest, ItsFalseAlarmsKeepToItsLevel) {
  const RunData a = noisy_run(1, 100, 1000, 30);
  const RunData b = noisy_run(2, 100, 1000, 30);
  int alarms = 0;
  for (std::size_t i = 0; i < a.points.size(); ++i)
    alarms += mann_whitney_p(a.points[i].samples, b.points[i].samples) < 0.05 ? 1 : 0;
  EXPECT_THAT(alarms, AllOf(testing::Gt(10), testing::Lt(65)));
}

TEST(CompareCommand, ItsExitStatusTellsCi) {
  const Scratch scratch;
  scratch.write("a.syncscope", format_recording({{noisy_run(1, 100)}}));
  scratch.write("b.syncscope", format_recording({{noisy_run(2, 120)}}));
  scratch.write("other.csv", "n,ms\n1,2\n2,3\n");
  const Printed slower = scratch.shell("$cli compare a.syncscope b.syncscope");
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.out, HasSubstr("1 slower"));
  EXPECT_EQ(scratch.shell("$cli compare b.syncscope a.syncscope").status, 0);
  EXPECT_EQ(scratch.shell("$cli compare a.syncscope b.syncscope --threshold 30").status, 0);
  EXPECT_EQ(scratch.shell("$cli compare a.syncscope b.syncscope --threshold -1").status, 2);
  EXPECT_EQ(scratch.shell("$cli compare a.syncscope other.csv").status, 2);
}

TEST(Markdown, NamesStayText) {
  RunData run = overlay_run();
  run.name = "<img src=x> [a](b)";
  run.start.workloads[0].title = "a|b *c*\n# d";
  const std::string text = format_markdown(Recording{{run}});
  for (const char* markup : {" <img", "[a](b)", "a|b", "*c*", "\n# d"})
    EXPECT_THAT(text, Not(HasSubstr(markup)));
  EXPECT_THAT(text, HasSubstr("| 64 Mi |"));
}

}  // namespace

}  // namespace syncscope
