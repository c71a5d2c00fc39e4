#include <cstdlib>

#include "core/analysis/ranking.h"
#include "core/findings/user_call_kinds.h"
#include "core/io/text_report.h"
#include "core/os/environment.h"
#include "core/report/jobs/call.h"
#include "core/sources/python/callable_probe.h"
#include "tests/core/callables_fixture.h"

namespace syncscope {
namespace {

TEST_F(Callables, AnHonestOneIsTimedBehindAGateOnItsOwnStream) {
  const CallTime read = time([&] { launch(kCallers, 339); });
  EXPECT_EQ(read.truth->timer, "calibrated");
  EXPECT_NEAR(median(read.truth), 339, 0.1);
  EXPECT_EQ(median(read.host), 4);
  EXPECT_EQ(read.limit, Bottleneck::gpu);
  EXPECT_THAT(unusual_findings(), IsEmpty());
  EXPECT_THAT(format_text(call_report(run, read)),
              AllOf(HasSubstr("339 µs"), HasSubstr("calibrated")));
}

TEST_F(Callables, OnlyALoneLaunchOnItsOwnStreamSparesTheTraceOfItsWork) {
  const auto traces_of = [&](std::function<void()> body) {
    plan.kernels.clear();
    gpu.script.traces_with_calls = 0;
    time(std::move(body));
    return gpu.script.traces_with_calls;
  };
  EXPECT_EQ(traces_of([&] { launch(kCallers, 9); }), 0);
  EXPECT_THAT(run.trial_results.at(0).launched, ElementsAre(Field(&LaunchedWork::count, 1U)));
  EXPECT_EQ(traces_of([&] { launch(kSide, 9); }), 1);
  EXPECT_EQ(traces_of([&] { launch(kCallers, 9), launch(kCallers, 9); }), 1);
  EXPECT_EQ(traces_of([&] { launch(kCallers, 9), gpu.wait_for(kCallers); }), 1);
  python.placement.is_profiled = true;
  EXPECT_EQ(traces_of([&] { launch(kCallers, 9); }), 1);
}

TEST_F(Callables, TheHostsTimeStaysOutOfTheGpusAndIsNamedAsTheLimit) {
  const CallTime read = time([&] {
    launch(kCallers, 2);
    gpu.script.now += Duration{200};
    launch(kCallers, 3);
  });
  EXPECT_NEAR(median(read.truth), 5, 0.1);
  EXPECT_EQ(read.limit, Bottleneck::host);
  EXPECT_EQ(finding_with(run.findings, "host-bound").number("host_time"), median(read.host));
  EXPECT_THAT(unusual_findings(), ElementsAre("host-bound"));
}

TEST_F(Callables, WorkOnASideStreamIsFoundAndTimedWhole) {
  const CallTime read = time([&] { launch(kSide, 339); });
  EXPECT_EQ(read.truth->timer, "cupti");
  EXPECT_NEAR(median(read.truth), 339, 0.01);
  EXPECT_THAT(unusual_findings(), ElementsAre("work-on-other-stream"));
  EXPECT_THAT(finding_with(run.findings, "work-on-other-stream").fact("work"),
              testing::Pointee(Field(&Fact::text, "kernel")));
  EXPECT_EQ(point_of(run, 0, "calibrated").status, Status::unsupported);
}

TEST_F(Callables, AShortPieceOnASideStreamCannotHideBehindALongOne) {
  time([&] {
    launch(kCallers, 500);
    launch(kSide, 1);
  });
  EXPECT_THAT(unusual_findings(), ElementsAre("work-on-other-stream"));
}

TEST_F(Callables, AFrameworkThatShowsNoStreamIsTimedByTheProfilerAndNotBlamed) {
  python.placement.stream.reset();
  const CallTime read = time([&] { launch(kSide, 45); });
  EXPECT_EQ(read.truth->timer, "cupti");
  EXPECT_NEAR(median(read.truth), 45, 0.01);
  EXPECT_THAT(unusual_findings(), IsEmpty());
}

TEST(CallableStreams, WorkThatIsForkedAndJoinedLiesInside) {
  const auto outside = [](double start, double end) {
    const std::vector<TracedWork> traced{{"marker", Duration{0}, Duration{10}, 1},
                                         {"side", Duration{start}, Duration{end}, 2},
                                         {"marker", Duration{100}, Duration{101}, 1}};
    return work_outside(traced, 1);
  };
  EXPECT_THAT(outside(12, 98), IsEmpty());
  EXPECT_THAT(outside(2, 8), ElementsAre("side"));
  EXPECT_THAT(outside(12, 140), ElementsAre("side"));
}

TEST_F(Callables, OneThatWaitsGetsTheProfilersTime) {
  const CallTime read = time([&] {
    launch(kCallers, 90);
    gpu.wait_for(kCallers);
  });
  EXPECT_EQ(read.truth->timer, "cupti");
  EXPECT_NEAR(median(read.truth), 90, 0.01);
  EXPECT_EQ(read.limit, Bottleneck::gpu);
  EXPECT_THAT(unusual_findings(), ElementsAre("call-waits"));
}

TEST_F(Callables, OneThatOutlastsTheGateIsNotSaidToWait) {
  const CallTime read = time([&] {
    gpu.script.now += Duration{80'000};
    launch(kCallers, 90);
  });
  EXPECT_NEAR(median(read.truth), 90, 0.01);
  EXPECT_THAT(unusual_findings(), ElementsAre("host-bound"));
}

TEST_F(Callables, OneWithNoWorkHasOnlyTheHostsTime) {
  const CallTime read = time([&] { gpu.script.now += Duration{7}; });
  EXPECT_EQ(read.truth, nullptr);
  EXPECT_EQ(median(read.host), 7);
  EXPECT_TRUE(finding_with(run.findings, "no-gpu-work").is(kCallableHasNoGpuWork));
}

TEST_F(Callables, OneThatWorksOnlyAtFirstIsToldSo) {
  int calls = 0;
  EXPECT_EQ(time([&] {
              if (calls++ == 0) launch(kCallers, 90);
            }).truth,
            nullptr);
  EXPECT_TRUE(finding_with(run.findings, "no-gpu-work").is(kCallableCachesResult));
}

TEST_F(Callables, CompilingAndTuningStayOutside) {
  int calls = 0;
  const CallTime read = time([&] {
    if (calls++ < 2) {
      gpu.script.now += std::chrono::milliseconds(900);
      launch(kSide, 5000);
      gpu.wait_for(kSide);
    }
    launch(kCallers, 50);
  });
  EXPECT_NEAR(median(read.truth), 50, 0.1);
  EXPECT_THAT(unusual_findings(), IsEmpty());
}

TEST_F(Callables, WithNoProfilerTheHostWaitsForAllStreamsAndSaysSo) {
  gpu.script.has_tracer = false;
  const CallTime read = time([&] { launch(kSide, 339); });
  EXPECT_EQ(read.truth->timer, "synced");
  EXPECT_GE(median(read.truth), 339);
  EXPECT_EQ(read.limit, Bottleneck::unknown);
  EXPECT_THAT(unusual_findings(), ElementsAre("no-profiler"));
}

TEST_F(Callables, WhereTheProfilerLosesRecordsTheHostTimesIt) {
  gpu.script.loses_records = true;
  const CallTime read = time([&] { launch(kSide, 339); });
  ASSERT_TRUE(read.truth);
  EXPECT_EQ(read.truth->timer, "synced");
  EXPECT_GE(median(read.truth), 339);
}

TEST_F(Callables, OneOnAnotherGpuHasNoTime) {
  python.placement.gpu = 1;
  EXPECT_EQ(time([] {}).host, nullptr);
  EXPECT_THAT(run.points.front().note, HasSubstr("cuda:1"));
}

TEST_F(Callables, AnImportThatChoosesAnotherGpuIsRefused) {
  constexpr const char* kVisible = "CUDA_VISIBLE_DEVICES";
  const std::string before = environment_text(kVisible);
  const bool was_set = std::getenv(kVisible) != nullptr;
  add("f", [&] { launch(kCallers, 20); });
  const auto error_after_choosing = [&](const char* gpus) {
    unsetenv(kVisible);
    python.on_import = [=] { setenv(kVisible, gpus, 1); };
    return run_to_end(gpu, plan).finish.error;
  };
  EXPECT_THAT(error_after_choosing("1"), HasSubstr("CUDA_VISIBLE_DEVICES"));
  EXPECT_EQ(error_after_choosing("0,1"), "");
  was_set ? setenv(kVisible, before.c_str(), 1) : unsetenv(kVisible);
}

TEST_F(Callables, AnExceptionBehindTheGateFailsOnlyItsOwnPoint) {
  plan.timers = {"calibrated"};
  int calls = 0;
  add("bad", [&] {
    if (++calls > 9) throw PointError(Status::failed, "ValueError: late");
    launch(kCallers, 10);
  });
  EXPECT_NEAR(median(time([&] { launch(kCallers, 20); }).truth), 20, 0.1);
  EXPECT_THAT(failures_of(run),
              ElementsAre("bad 0 calibrated: ValueError: late", "bad 0 loop: ValueError: late"));
}

TEST_F(Callables, CandidatesShareTheTimerThatSuitsThemAll) {
  add("side", [&] { launch(kSide, 300); });
  time([&] { launch(kCallers, 100); });
  const Ranking ranking = rank(run);
  ASSERT_NE(ranking.featured().winner(), nullptr);
  EXPECT_EQ(ranking.featured().winner()->candidate.workload, "f");
  EXPECT_EQ(ranking.featured().winner()->point->timer, "cupti");
}

TEST_F(Callables, RotatingMakesEnoughOfThemToOutgrowTheCache) {
  add("f", [&] { launch(kCallers, 20); });
  plan.cache = CacheMode::rotate;
  EXPECT_THAT(run_to_end(gpu, plan).finish.error, AllOf(StartsWith("cache:"), HasSubstr("bytes")));
  plan.kernels[0].bytes = "512*1024";
  EXPECT_THAT(failures_of(run_to_end(gpu, plan)), IsEmpty());
  EXPECT_EQ(python.most_live, 8);
}

TEST_F(Callables, AGraphIsNeverCapturedOfOne) {
  plan.timers = {"graph"};
  EXPECT_EQ(time([&] { launch(kCallers, 20); }).truth, nullptr);
  EXPECT_EQ(run.points.front().status, Status::unsupported);
}

}  // namespace

}  // namespace syncscope
