// `compare` on profiles of programs with a virtual clock.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "core/analysis/comparison.h"
#include "core/profile/profile_analysis.h"
#include "tests/audit/scripted_program.h"
#include "tests/support/matchers.h"

namespace syncscope::trace {
namespace {

/// The function writes one step.
syncscope::Run profile_of_steps(int count, const std::function<void(ScriptedProgram&, int)>& step) {
  ScriptedProgram program;
  for (int i = 0; i < count; ++i) step(program, i);
  Analysis analysis = profile_trace({{program.process}});
  return {.start = {.plan = {.task = Task::profile}},
          .points = analysis.points,
          .finish = {Outcome::completed},
          .audit = analysis.report};
}

Comparison by_step(const syncscope::Run& before, const syncscope::Run& after) {
  return compare({&before, 1}, {&after, 1});
}

void usual_step(ScriptedProgram& program, int /*step*/) {
  program.kernel("gemm", 3000, 1).kernel("norm", 400, 2).wait().at(3).sampled(200, 9);
}

TEST(StepComparison, MoreLaunchesOfAsFastAKernelFail) {
  const Comparison comparison = by_step(profile_of_steps(50, usual_step),
                                        profile_of_steps(50, [](ScriptedProgram& program, int) {
                                          program.kernel("gemm", 3000, 1)
                                              .kernel("gemm", 3000, 1)
                                              .kernel("fused", 100, 2)
                                              .wait()
                                              .at(3)
                                              .sampled(1200, 9);
                                        }));
  EXPECT_THAT(comparison.objections(), ElementsAre("a step is slower"));
  EXPECT_THAT(comparison.changes,
              ElementsAre(Field(&Change::title, "a step"), Field(&Change::note, "launches: 1 → 2"),
                          Field(&Change::title, "idle during host code at main.cu:9"),
                          AllOf(Field(&Change::workload, "norm"), Field(&Change::note, "gone")),
                          AllOf(Field(&Change::workload, "fused"), Field(&Change::note, "new"))));
}

TEST(StepComparison, AStallInEveryFewStepsFailsAndOneAloneDoesNot) {
  const auto stalling = [](int period) {
    return profile_of_steps(100, [=](ScriptedProgram& program, int step) {
      usual_step(program, step);
      if (step % period == period / 2) program.sampled(20'000, 20);
    });
  };
  const syncscope::Run before = profile_of_steps(100, usual_step);
  EXPECT_TRUE(by_step(before, stalling(5)).has_regression());
  EXPECT_FALSE(by_step(before, stalling(100)).has_regression());
}

TEST(StepComparison, AKernelThatIsSlowerInAStepThatIsNotPasses) {
  const Comparison comparison = by_step(
      profile_of_steps(50, usual_step), profile_of_steps(50, [](ScriptedProgram& program, int) {
        program.kernel("gemm", 2600, 1).kernel("norm", 800, 2).wait().at(3).sampled(200, 9);
      }));
  EXPECT_FALSE(comparison.has_regression());
  EXPECT_THAT(comparison.changes, Contains(AllOf(Field(&Change::workload, "norm"),
                                                 Field(&Change::trend, Trend::slower))));
}

TEST(StepComparison, AHostsDriftPassesAndAsMuchNewWorkDoesNot) {
  std::mt19937 random(1);
  const auto launch_bound = [&](int gap, int work) {
    return profile_of_steps(40, [&](ScriptedProgram& program, int) {
      for (int i = 0; i < 50; ++i)
        program.kernel("tiny" + std::to_string(i), 2, 1).host(gap + static_cast<int>(random() % 3));
      if (work > 0) program.call(CallKind::allocation, work).at(9);
    });
  };
  const syncscope::Run before = launch_bound(44, 0);
  EXPECT_EQ(by_step(before, launch_bound(44, 0)).changes.at(0).trend, Trend::same);
  EXPECT_EQ(by_step(before, launch_bound(50, 0)).changes.at(0).trend, Trend::ambiguous);
  EXPECT_EQ(by_step(before, launch_bound(44, 300)).changes.at(0).trend, Trend::slower);
  EXPECT_EQ(by_step(before, launch_bound(70, 0)).changes.at(0).trend, Trend::slower);
}

TEST(StepComparison, UnevenStepsPassButAreNotCalledTheSame) {
  const auto uneven = [](unsigned spread) {
    std::mt19937 random(1);
    return profile_of_steps(20, [&](ScriptedProgram& program, int) {
      program.kernel("work", 1000 + static_cast<int>(random() % spread), 1).wait();
    });
  };
  EXPECT_EQ(by_step(uneven(10), uneven(10)).changes.at(0).trend, Trend::same);
  const Comparison comparison = by_step(uneven(400), uneven(400));
  EXPECT_EQ(comparison.changes.at(0).trend, Trend::ambiguous);
  EXPECT_FALSE(comparison.has_regression());
}

TEST(StepComparison, AnotherLengthOfRunComparesOneStepAndSaysSo) {
  const Comparison comparison =
      by_step(profile_of_steps(50, usual_step), profile_of_steps(200, usual_step));
  EXPECT_FALSE(comparison.has_regression());
  EXPECT_THAT(comparison.warnings, Contains(HasSubstr("ran 50 steps")));
}

TEST(StepComparison, WithNoStepsTheGpusTimeDecides) {
  const auto once = [](int length) {
    return profile_of_steps(
        1, [=](ScriptedProgram& program, int) { program.kernel("solve", length, 1).wait(); });
  };
  EXPECT_FALSE(by_step(once(5000), once(5100)).has_regression());
  EXPECT_THAT(by_step(once(5000), once(6000)).objections(), ElementsAre("the run is slower"));
}

}  // namespace
}  // namespace syncscope::trace
