#include <fmt/format.h>

#include <cerrno>

#include "core/audit/audit_analysis.h"
#include "core/findings/cuda_call_kinds.h"
#include "core/findings/recording_gap_kinds.h"
#include "core/timeline/listed_spans.h"
#include "core/trace/callers.h"
#include "core/trace/libraries.h"
#include "tests/audit/finding_matchers.h"
#include "tests/audit/scripted_audit.h"
#include "tests/support/matchers.h"

namespace syncscope::trace {
namespace {

TEST_F(AuditRules, EarlyStopNamesTheLocationTheKernelAndBothTimes) {
  program.read(31).launch(2005).stop(33, 31);
  EXPECT_THAT(analysis().findings.at(0).observation,
              AllOf(HasSubstr("main.cu:31"), HasSubstr("6 µs"), HasSubstr("work<float>"),
                    HasSubstr("2 ms")));
  EXPECT_EQ(analysis().findings.at(0).occurrence,
            (Occurrence{{"main.cu:31", "/home/user/main.cu", 31}, 1, Duration{6}, Duration{2011}}));
}

TEST_F(AuditRules, TrueTimeLeavesOutTheQueueAheadOfTheWork) {
  for (int i = 0; i < 100; ++i) program.read(1).launch(1000).stop(2);
  EXPECT_EQ(analysis().report.timers.at(0).truth, Duration{1006});
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "timer-stopped-early"));
}

TEST_F(AuditRules, WaitingForTheWrongStreamIsAnEarlyStop) {
  program.read(1).launch(1000, 1).wait(0).stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "timer-stopped-early"));
}

TEST_F(AuditRules, PrefetchOnAnotherStreamIsOnlyDoubtful) {
  program.read(1).launch(1000).launch(3000, 1).wait(0).stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful"));
}

TEST_F(AuditRules, WaitingOnlyForTheUploadIsAnEarlyStopOutsideAPipeline) {
  const auto upload_and_launch = [&](std::uint32_t line) {
    program.read(line).launch(300);
    program.process.work.back().kind = WorkKind::copy;
    program.launch(3000, 1).wait(0).stop(line + 1);
  };
  upload_and_launch(1);
  upload_and_launch(3);
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "3 doubtful", "timer-stopped-early"));
}

TEST_F(AuditRules, WhatALibraryAllocatesAsItStartsIsStartUp) {
  program.read(1).call(CallKind::start_up, 5).call(CallKind::allocation, 1000);
  program.call(CallKind::start_up, 5).call(CallKind::load, 9000).launch(2000).wait().stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "first-call-timed"));

  program.read(3).call(CallKind::start_up, 5).call(CallKind::allocation, 1000);
  program.call(CallKind::load, 9000).launch(2000).wait().stop(4);
  EXPECT_THAT(outcome(), testing::Contains("allocation-timed"));
}

TEST_F(AuditRules, HostWorkAfterALaunchIsOnlyDoubtful) {
  program.read(1).launch(9000).host(3000).stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful"));
}

TEST_F(AuditRules, WorkThatEndsInTimeByLuckIsDoubtful) {
  program.read(1).launch(2).host(20).stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful"));
}

TEST_F(AuditRules, TimerThatStopsJustAfterItsWorkWaitedSomehow) {
  program.read(1).launch(3000).host(3100).stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
}

TEST_F(AuditRules, SkewOfTheGpusClockIsNoBug) {
  program.read(1).launch(10).wait().stop(2);
  program.process.work.back().end += std::chrono::microseconds(20);
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
}

TEST_F(AuditRules, LaunchBetweenTwoTimersBelongsToNeither) {
  program.read(1).launch(100).wait().stop(2).launch(5000).read(3).host(2000).stop(4);
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
}

TEST_F(AuditRules, EarlierWorkIsABugADoubtOrNothingByItsShare) {
  program.launch(1000).read(1).launch(1000).wait().stop(2);
  program.launch(100).read(3).launch(1000).wait().stop(4);
  program.launch(10).read(5).launch(1000).wait().stop(6);
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "3 doubtful", "5 sound", "earlier-work-billed"));
  EXPECT_EQ(analysis().report.timers.at(0).truth, Duration{1006});
}

TEST_F(AuditRules, AShortRestAfterALongWaitIsATrueTimeOnlyIfItIsTheGpus) {
  program.launch(9000).read(1).launch(2).wait().host(200).launch(2).wait().stop(2);
  program.launch(9000).read(3).launch(100).wait().launch(100).wait().stop(4);
  const std::vector<AuditedTimer> timers = analysis().report.timers;
  EXPECT_EQ(timers.at(0).verdict, Soundness::wrong);
  EXPECT_EQ(timers.at(0).truth, std::nullopt);
  EXPECT_NEAR(timers.at(1).truth.value_or(Duration{}).count(), 210, 10);
}

TEST_F(AuditRules, EarlierWorkThatEndsBehindTheHostsOwnIsNotCounted) {
  program.launch(5000).read(1).launch(10).host(10000).wait().stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
}

TEST_F(AuditRules, WorkThatSeemsToEndJustAfterItsWaitIsNotCounted) {
  program.launch(100).wait();
  program.process.work.back().end += std::chrono::microseconds(45);
  program.read(1).launch(10).wait().stop(2);
  program.process.work.back().start += std::chrono::microseconds(45);
  program.process.work.back().end += std::chrono::microseconds(45);
  program.process.threads[0].calls.back().end += std::chrono::microseconds(45);
  program.process.threads[0].reads.back().at += std::chrono::microseconds(45);
  program.process.threads[0].output.back().at += std::chrono::microseconds(45);
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
}

TEST_F(AuditRules, AnErrorOfFiftyTimesIsNeverOnlyDoubtful) {
  program.read(1).launch(100'000).host(2000).stop(2).host(200'000);
  program.read(3).launch(100).launch(6000, 1).wait(0).stop(4).host(10'000);
  program.read(5).launch(1000).stop(6).launch(1000).stop(7);
  EXPECT_THAT(outcome(), testing::IsSupersetOf({"1 wrong", "3 wrong", "5 wrong", "6 wrong"}));
}

TEST_F(AuditRules, ALoadThatWaitsBehindACopyIsNoStartUp) {
  program.read(1).launch(5000);
  program.process.work.back().kind = WorkKind::copy;
  program.call(CallKind::load, 5100).launch(100).wait().stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
}

TEST_F(AuditRules, TrueTimeOfAFirstCallIsGivenOnlyWhereItsWorkExplainsIt) {
  program.read(1).call(CallKind::load, 9000).launch(5000).wait().stop(2);
  program.read(3).host(9000).call(CallKind::load, 9000).launch(5000).wait().stop(4);
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "3 wrong", "first-call-timed", "first-call-timed"));
  EXPECT_EQ(analysis().report.timers.at(0).truth, Duration{5006});
  EXPECT_EQ(analysis().report.timers.at(1).truth, std::nullopt);
}

TEST_F(AuditRules, CopyDoesNotIncludeAKernelOnAnotherStream) {
  program.launch(1000, 1).read(1).copy(2000).stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
}

TEST_F(AuditRules, FreeThatWaitsForAKernelIsNotAllocationTime) {
  program.read(1).launch(9000).free_memory(100).stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
  program.read(3).launch(100).free_memory(100).stop(4);
  EXPECT_THAT(outcome(), ElementsAre("1 sound", "3 wrong", "allocation-timed"));
}

TEST_F(AuditRules, StartUpInTheFirstOfManyMeasurementsIsDoubtful) {
  program.read(1).call(CallKind::load, 5000).launch(100).wait().stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "first-call-timed"));
  for (int i = 0; i < 9; ++i) program.read(1).launch(100).wait().stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful"));
  EXPECT_THAT(analysis().report.timers.at(0).note, HasSubstr("1 of 10"));
}

TEST_F(AuditRules, TimerRoundAFailedLaunchIsWrong) {
  program.read(1).call(CallKind::launch, 5, 9).wait().stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "launch-failed"));
}

TEST_F(AuditRules, FaultInAKernelIsReportedOnce) {
  program.launch(10).call(CallKind::wait, 5, 700).call(CallKind::launch, 5, 700);
  ASSERT_THAT(analysis().findings, ElementsAre(has_kind(kKernelFailedInProgram)));
  EXPECT_EQ(analysis().findings[0].number("error"), 700);
}

TEST_F(AuditRules, OnlyLargePageableCopiesAreNoted) {
  program.copy(100, {kMi - 1});
  EXPECT_THAT(outcome(), IsEmpty());
  program.copy(100, {kMi});
  EXPECT_THAT(analysis().findings, ElementsAre(Field(&Finding::severity, Severity::note)));
}

TEST_F(AuditRules, KilledProgramLeavesItsLastTimerInDoubt) {
  program.read(1).launch(1000).stop(2);
  program.process.work.clear();
  program.process.notices.clear();
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful", "not-recorded"));
  EXPECT_TRUE(analysis().findings.at(0).fact("unfinished"));
}

TEST_F(AuditRules, OneMeasurementWithMissingWorkKeepsATimerFromBeingSound) {
  for (int i = 0; i < 10; ++i) program.read(1).launch(1000).wait().stop(2);
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
  // A process that was killed after its last records were saved has lost nothing.
  program.process.notices.clear();
  EXPECT_THAT(outcome(), ElementsAre("1 sound"));
  program.process.work.pop_back();
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful", "not-recorded"));
}

TEST_F(AuditRules, ClockReadsThatCouldNotBeSeenFailOnlyAProcessThatHadWork) {
  program.call(CallKind::audit, 1).process.notices.insert(Notice::not_preloaded);
  EXPECT_THAT(outcome(), IsEmpty());
  program.launch(1000).wait();
  EXPECT_THAT(outcome(), ElementsAre("not-recorded"));
  EXPECT_EQ(analysis().report.untimed, Duration{});
}

TEST_F(AuditRules, ReadsOfAFrameworkAreNoTimers) {
  program.read(1).launch(1000).stop(2);
  program.process.names[1] = "/opt/env/site-packages/torch/lib/libshm.so";
  EXPECT_THAT(outcome(), IsEmpty());
}

TEST_F(AuditRules, TwoProcessesShareOneFindingForALocation) {
  program.read(1).launch(1000).stop(2);
  const Analysis both = audit_trace({{program.process, program.process}});
  ASSERT_THAT(both.findings, SizeIs(1));
  EXPECT_EQ(both.findings[0].number("count"), 2);
}

TEST_F(AuditRules, TwoProcessesShareAGapOnlyIfItHasTheSameCause) {
  program.launch(10).wait().process.cut_at = program.now();
  ProcessTrace other = program.process;
  EXPECT_THAT(audit_trace({{program.process, other}}).findings,
              ElementsAre(has_kind(kTraceTooLarge)));
  other.cut_error = ENOSPC;
  EXPECT_THAT(audit_trace({{program.process, other}}).findings,
              ElementsAre(has_kind(kTraceTooLarge), has_kind(kTraceCannotGrow)));
}

TEST_F(AuditRules, MissingTracerIsAnErrorAndNoCleanReport) {
  program.call(CallKind::audit, 1).process.tracing_error = "libcupti was not found";
  EXPECT_THAT(finding_with(analysis().findings, kNotRecorded).observation,
              HasSubstr("libcupti was not found"));
}

TEST_F(AuditRules, ALongTimelineIsWholeAndItsExcerptHasTheBug) {
  constexpr std::size_t kLaunches = 60'000;
  for (std::size_t i = 0; i < kLaunches; ++i) program.launch(1);
  program.read(1).launch(1000).stop(2).launch(1);
  const Analysis found = analysis();
  EXPECT_THAT(listed_spans(found.timeline, SIZE_MAX).spans, SizeIs(2 * (kLaunches + 2) + 1));
  const SpanList excerpt = listed_spans(found.timeline, 30'000);
  EXPECT_FALSE(excerpt.is_whole);
  EXPECT_LT(excerpt.spans.size(), kLaunches);
  EXPECT_EQ(std::ranges::count(excerpt.spans, "main.cu:1 (wrong)", &Span::name), 1);
}

TEST(AuditNames, LibrariesAreKnownByWholeNames) {
  for (const char* path :
       {"/opt/libtorch_cpu.so", "/opt/miniconda3/envs/a/lib/libz.so.1", "/usr/bin/python3.12",
        "/x/libgomp-a34b3233.so.1", "/lib64/libm.so.6", "/v/lib/python3.9/site-packages/a/b.so"})
    EXPECT_TRUE(is_library_module(path)) << path;
  for (const char* path :
       {"/opt/libtorch_myops.so", "/home/secondary/lib/libwork.so", "/library/libwork.so",
        "/a/python3_bench", "/a/libcublas_bench.so", "/a/libompute.so",
        "/home/conda/project/libwork.so", "/a/libcuda_utils.so"})
    EXPECT_FALSE(is_library_module(path)) << path;
}

TEST(AuditNames, HeadersAreKnownByWholeNames) {
  ProcessTrace process;
  const NameId program = process.add_name("/home/user/main");
  const auto is_library = [&](const char* file) {
    return is_library_frame(process, {program, 0, process.add_name(file)});
  };
  for (const char* file :
       {"/usr/local/cuda/include/cuda_runtime.h", "/a/include/cuda/std/chrono",
        "/a/include/c++/12/chrono", "/usr/local/cuda/include/sm_32_intrinsics.hpp"})
    EXPECT_TRUE(is_library(file)) << file;
  for (const char* file : {"/a/include/cuda_utils.h", "/a/include/cuda/timer.h",
                           "/home/usr/include/timer.h", "/a/cuda/include/tile.cuh"})
    EXPECT_FALSE(is_library(file)) << file;
}

}  // namespace
}  // namespace syncscope::trace
