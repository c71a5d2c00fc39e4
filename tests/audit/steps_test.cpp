// Steps, idle time and gains, on programs with a virtual clock.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/findings/profile_kinds.h"
#include "core/profile/profile_analysis.h"
#include "core/timeline/listed_spans.h"
#include "tests/audit/finding_matchers.h"
#include "tests/audit/scripted_program.h"
#include "tests/support/matchers.h"

namespace syncscope::trace {
namespace {

class ScriptedSteps : public testing::Test {
 protected:
  Analysis profile(std::optional<StepRange> steps = {}) const {
    return profile_trace({{program.process}}, steps);
  }
  std::vector<ProgramLoop> loops() const { return profile().report.profiles.at(0).loops; }

  /// 1 ms on the GPU, in 26 launches.
  ScriptedProgram& model(std::uint32_t line = 10) {
    program.kernel("embed", 20, line);
    for (int layer = 0; layer < 12; ++layer)
      program.kernel("attend", 30, line + 1).kernel("mix", 40, line + 2);
    return program.kernel("head", 140, line + 3);
  }

  ScriptedProgram program;
};

TEST_F(ScriptedSteps, AStepIsNeitherALayerNorTheTimeBetweenTwoLogLines) {
  program.host(900'000);
  for (int step = 0; step < 200; ++step) {
    model().wait().at(20).sampled(step == 0 ? 80'000 : 500, 30);
    if (step % 10 == 0) program.copy(2).at(40);
  }
  const ProgramLoop loop = loops().at(0);
  EXPECT_EQ(loop.all_steps, 200U);
  EXPECT_EQ(loop.count, 199U);
  EXPECT_NEAR(loop.median.count(), 1505, 1);
  EXPECT_EQ(loop.busy, Duration{1000});
  EXPECT_EQ(loop.idle.at(0).location.text, "main.cu:30");
  EXPECT_NEAR(loop.idle.at(0).idle.count(), 500.0 * 198 / 199, 0.1);
  EXPECT_THAT(loop.slowest, IsEmpty());
}

TEST_F(ScriptedSteps, AProgramWithNoLoopIsOneRunAfterStartUp) {
  program.host(900'000)
      .kernel("a", 1000, 1)
      .wait()
      .sampled(3000, 5)
      .kernel("b", 1000, 9)
      .wait()
      .host(700'000);
  ASSERT_THAT(loops(), SizeIs(1));
  EXPECT_TRUE(loops()[0].is_whole_run);
  EXPECT_NEAR(loops()[0].idle_share(), 0.6, 0.01);
  EXPECT_EQ(fact_text(profile().findings.at(0), "location"), "main.cu:5");
}

TEST_F(ScriptedSteps, EachLoopHasItsOwnStepsAndOneInsideAnotherIsNoPartOfThem) {
  for (int step = 0; step < 90; ++step) {
    model().kernel("update", 1000, 15).wait().at(16);
    for (int batch = 0; step % 30 == 20 && batch < 20; ++batch) model(50).wait().at(56);
  }
  const std::vector<ProgramLoop> all = loops();
  ASSERT_THAT(all, SizeIs(3));
  EXPECT_EQ(std::tie(all[0].all_steps, all[1].all_steps), std::tuple(90U, 60U));
  EXPECT_NEAR(all[0].mean.count(), 2005, 1);
  EXPECT_NEAR(all[1].mean.count(), 1005, 1);
  EXPECT_TRUE(all[2].is_whole_run);
}

TEST_F(ScriptedSteps, ALoopThatOnlyOneSlowStepMakesLongIsPartOfSettingUp) {
  for (int layer = 0; layer < 13; ++layer)
    program.kernel("zero", 5, 2).sampled(layer == 1 ? 20'000 : 20, 3).kernel("draw", 5, 4);
  for (int step = 0; step < 90; ++step) model().wait().at(16);
  EXPECT_THAT(loops(), ElementsAre(Field(&ProgramLoop::all_steps, 90),
                                   Field(&ProgramLoop::is_whole_run, true)));
}

TEST_F(ScriptedSteps, TheProgramsOwnRangesMarkStepsOfAnyLength) {
  for (int step = 0; step < 12; ++step) {
    program.push("step " + std::to_string(step));
    for (int round = 0; round < 20 + step * 7 % 11; ++round) program.kernel("solve", 100, 3);
    program.pop();
  }
  const Analysis analysis = profile();
  const ProgramProfile& found = analysis.report.profiles.at(0);
  EXPECT_EQ(std::tie(found.loops.at(0).range, found.loops[0].all_steps), std::tuple("step N", 12U));
  EXPECT_THAT(found.paths, ElementsAre(Field(&CallPath::ranges, ElementsAre("step N"))));
  EXPECT_THAT(listed_spans(analysis.timeline, SIZE_MAX).spans,
              Contains(AllOf(Field(&Span::kind, SpanKind::range), Field(&Span::name, "step 11"))));
}

TEST_F(ScriptedSteps, AnOptimizersStepEndsOneThatAccumulatesGradients) {
  for (int step = 0; step < 10; ++step) {
    for (int part = 0; part < 16; ++part) model();
    program.push("Optimizer.step#SGD.step").kernel("update", 50, 20).pop();
  }
  EXPECT_EQ(loops().at(0).all_steps, 10U);
  EXPECT_EQ(loops().at(0).median, Duration{16'050});
}

TEST_F(ScriptedSteps, OneGridForSeveralSizesIsOneStepAndTwoRows) {
  for (int cycle = 0; cycle < 100; ++cycle) {
    for (const int length : {230, 6, 6}) program.kernel("relax", length, 9);
  }
  EXPECT_EQ(loops().at(0).median, Duration{242});
  EXPECT_THAT(
      profile().report.kernels,
      ElementsAre(
          AllOf(Field(&KernelTotals::median, Duration{230}), Field(&KernelTotals::problem, 1)),
          AllOf(Field(&KernelTotals::count, 200), Field(&KernelTotals::problem, 2))));
}

TEST_F(ScriptedSteps, AStrayTimeMakesNoRowOfItsOwn) {
  for (int step = 0; step < 100; ++step)
    program.kernel("relax", step == 50 ? 900 : 100 + step % 7, 9);
  EXPECT_THAT(profile().report.kernels, ElementsAre(Field(&KernelTotals::problem, 0)));
}

TEST_F(ScriptedSteps, ASlowStepIsNamedWithWhatDiffers) {
  for (int step = 0; step < 40; ++step) {
    if (step == 12) program.sampled(30'000, 5);
    model().wait().at(20);
    if (step == 25) program.sampled(20'000, 30);
    if (step == 31) program.kernel("plot", 10'000, 40).wait().at(41);
  }
  const auto step = [](std::size_t number, const char* text) {
    return AllOf(Field(&SlowStep::number, number), Field(&SlowStep::difference, HasSubstr(text)));
  };
  EXPECT_THAT(loops().at(0).slowest,
              ElementsAre(step(12, "30 ms longer during host code at main.cu:5"),
                          step(25, "at main.cu:30"), step(31, "plot at main.cu:40")));
  EXPECT_THAT(ids_of(profile().findings), Contains("slow-steps"));
}

TEST_F(ScriptedSteps, GainsAreThoseOfRemovingEachSlowdownAndTheLargestComesFirst) {
  const auto write = [&](bool works, bool allocates) {
    program = {};
    for (int step = 0; step < 50; ++step) {
      model().wait().at(20);
      if (works) program.sampled(3000, 30);
      if (allocates) program.call(CallKind::allocation, 700).at(40).free_memory(300).at(41);
    }
    return Duration(program.now()) / 50;
  };
  const std::array without{write(false, true), write(true, false)};
  const Duration whole = write(true, true);
  const std::vector<Finding> findings = profile().findings;
  EXPECT_THAT(findings.at(0), has_kind(kHostWork));
  EXPECT_EQ(fact_text(findings[0], "location"), "main.cu:30");
  EXPECT_NEAR(findings[0].number("gain").value_or(0), (whole - without[0]).count(), 30);
  const Finding allocations = finding_with(findings, "allocations");
  EXPECT_EQ(fact_text(allocations, "location"), "main.cu:40");
  EXPECT_NEAR(allocations.number("gain").value_or(0), (whole - without[1]).count(), 30);
}

TEST_F(ScriptedSteps, HostWorkThatTheGpuHidesIsNoFinding) {
  for (int step = 0; step < 50; ++step) model().sampled(600, 30);
  EXPECT_THAT(ids_of(profile().findings), ElementsAre("gpu-bound"));
}

TEST_F(ScriptedSteps, AStarvedLoaderIsNoReasonForGraphs) {
  for (int step = 0; step < 30; ++step) {
    program.push("enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__")
        .host(20'000)
        .pop();
    for (int launch = 0; launch < 400; ++launch)
      program.kernel("tiny" + std::to_string(launch), 1, 7).host(20);
  }
  EXPECT_THAT(ids_of(profile().findings), ElementsAre("slow-loader"));
}

TEST_F(ScriptedSteps, OnlyTheChosenStepsCountAndOthersThatAreNotThereFail) {
  for (int step = 0; step < 30; ++step) program.kernel("scale", 100 + step, 3).wait().at(4);
  const AuditReport report = profile(StepRange{10, 20}).report;
  EXPECT_EQ(report.kernels.at(0).count, 10U);
  EXPECT_EQ(report.kernels[0].total, Duration{1145});
  EXPECT_EQ(report.profiles.at(0).selection, "steps 10 to 19");
  const Analysis none = profile(StepRange{40, 50});
  EXPECT_FALSE(none.is_wholly_recorded());
  EXPECT_EQ(none.findings.at(0).number("steps"), 30);
}

TEST_F(ScriptedSteps, EachProcessHasItsStepsAndItsLanes) {
  Trace trace;
  for (const int rank : {1, 0}) {
    program = {};
    for (int step = 0; step < 20; ++step) model().wait().at(20).host(rank * 100);
    trace.processes.emplace_back(program.process).name = "rank " + std::to_string(rank);
  }
  const Analysis analysis = profile_trace(trace);
  const std::vector<ProgramLoop>& all = analysis.report.profiles.at(0).loops;
  EXPECT_EQ(std::tie(all.at(0).process, all[0].median), std::tuple("rank 0", Duration{1005}));
  EXPECT_EQ(std::tie(all.at(1).process, all[1].median), std::tuple("rank 1", Duration{1105}));
  EXPECT_THAT(analysis.timeline.processes, ElementsAre("rank 1", "rank 0"));
  EXPECT_EQ(analysis.timeline.main_process, 1U);
}

TEST(StepRanges, TheyAreSlices) {
  EXPECT_EQ(parse_step_range(" 10 : 20"), (StepRange{10, 20}));
  EXPECT_EQ(parse_step_range("10:"), StepRange{10});
  EXPECT_EQ(parse_step_range(":5"), (StepRange{0, 5}));
  for (const char* bad : {"10", "10-20", "a:b", "-1:5", "5:5", "1:2:3"})
    EXPECT_THAT(refusal_of([&] { parse_step_range(bad); }), StartsWith("steps: ")) << bad;
}

}  // namespace
}  // namespace syncscope::trace
