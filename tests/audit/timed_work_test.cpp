// What a timer holds, and what is wrong with that work itself.

#include "tests/audit/scripted_audit.h"
#include "tests/support/matchers.h"

namespace syncscope::trace {
namespace {

class TimedWork : public AuditRules {
 protected:
  /// "spin 1000", in microseconds, for each part of the last timer.
  std::vector<std::string> parts() const {
    const Analysis found = analysis();
    std::vector<std::string> texts;
    for (const TimerPart& part : found.report.timers.back().parts)
      texts.push_back(fmt::format("{} {:.0f}{}", part.name, part.time.count(),
                                  part.is_after_stop ? " after" : ""));
    return texts;
  }

  Call& last_call() { return program.process.threads[0].calls.back(); }

  /// NVML says the same throughout a program that starts CUDA late and then times a kernel.
  Soundness verdict_beside(int others, double others_busy) {
    program = {};
    program.process.device_uuid = "a";
    const Time began = program.now();
    program.host(2'000'000).read(1).launch(50'000).wait().stop(2);
    std::vector<GpuSample> samples;
    for (Time at = began; at < program.now() + std::chrono::milliseconds(100);
         at += std::chrono::milliseconds(100)) {
      const int own = at > program.process.work[0].start ? 1 : 0;
      samples.push_back({at, {"a", others + own, std::max(others_busy, 0.3 * own)}});
      samples.push_back({at, {"b", 5, 1}});
    }
    return audit_trace({.processes = {program.process}, .began = began}, {}, samples)
        .report.timers.at(0)
        .verdict;
  }
};

TEST_F(TimedWork, ThePartsAddUpToTheMeasurement) {
  program.kernel("old", 500)
      .read(1)
      .kernel("a", 1000)
      .kernel("b", 3000)
      .copy(200)
      .host(300)
      .stop(2);
  EXPECT_THAT(parts(), ElementsAre("waiting for earlier work 494", "host work 306", "b 3000",
                                   "a 1000", "work<float> 200"));
  program.read(3)
      .call(CallKind::load, 700)
      .call(CallKind::allocation, 90)
      .kernel("a", 1000)
      .stop(4);
  EXPECT_THAT(parts(), ElementsAre("start-up 700", "allocation 90", "host work 6", "a 1000 after"));
}

TEST_F(TimedWork, ATrueTimeIsTheGpusAndNeverTheReading) {
  program.read(1).launch(1000).wait().host(30).stop(2);
  program.read(3).host(5000).launch(100).wait().stop(4);
  EXPECT_THAT(analysis().report.timers, ElementsAre(Field(&AuditedTimer::truth, Duration{1000}),
                                                    Field(&AuditedTimer::truth, std::nullopt)));
}

TEST_F(TimedWork, AGraphOfTinyKernelsHasNoTrueTime) {
  const auto truth_with = [&](int length) {
    program = {};
    program.read(1).launch(length);
    last_call().operands = 1;
    program.process.operands.emplace_back();
    for (int node = 1; node < 100; ++node) {
      Work next = program.process.work.back();
      next.start = std::exchange(next.end, next.end + std::chrono::microseconds(length));
      program.process.work.push_back(next);
    }
    program.call(CallKind::wait, 100 * length).stop(2);
    return analysis().report.timers.at(0).truth;
  };
  EXPECT_EQ(truth_with(50), Duration{5000});
  EXPECT_EQ(truth_with(2), std::nullopt);
  EXPECT_THAT(analysis().report.timers.at(0).note, HasSubstr("Tracing"));
}

TEST_F(TimedWork, ABenchmarkOfAllocationMayTimeIt) {
  program.read(1)
      .call(CallKind::allocation, 900)
      .launch(100)
      .wait()
      .stop(2, 1, "cudaMalloc and first touch");
  program.read(3).call(CallKind::allocation, 900).launch(100).wait().stop(4, 3, "kernel");
  EXPECT_THAT(outcome(), ElementsAre("1 doubtful", "3 wrong", "allocation-timed"));
}

TEST_F(TimedWork, LaunchesThatDoFarLessNeedTheSameArguments) {
  const auto outcome_with = [&](int length, bool is_repeat) {
    program = {};
    program.launch(2000).wait().read(1);
    for (int i = 0; i < 4; ++i) {
      program.launch(length);
      last_call().is_repeat = is_repeat;
    }
    program.wait().stop(2);
    return outcome();
  };
  EXPECT_THAT(outcome_with(20, true), ElementsAre("1 wrong", "timed-work-missing"));
  EXPECT_THAT(outcome_with(20, false), ElementsAre("1 sound"));
  EXPECT_THAT(outcome_with(700, true), ElementsAre("1 sound"));
}

TEST_F(TimedWork, APauseBeforeEachSampleIsNotedWhereItCosts) {
  const auto outcome_with = [&](int pause, int waking) {
    program = {};
    program.launch(100).wait();
    for (int i = 0; i < 5; ++i) program.host(pause).read(1).host(waking).launch(100).wait().stop(2);
    return outcome();
  };
  EXPECT_THAT(outcome_with(200'000, 80), ElementsAre("1 doubtful", "after-idle"));
  EXPECT_THAT(outcome_with(200'000, 0), ElementsAre("1 sound"));
  EXPECT_THAT(outcome_with(0, 80), ElementsAre("1 sound"));
}

TEST_F(TimedWork, AHostThatNearlyKeepsAheadOfItsEventsMayDoSoWithoutTheAudit) {
  const auto outcome_with = [&](int host_time, bool waits) {
    program = {};
    for (int turn = 0; turn < 10; ++turn) {
      program.kernel("flush", 60);
      if (waits) program.wait();
      program.record(1).host(host_time).kernel("add", 2).host(2).record(2).wait().elapsed(1, 2);
    }
    return outcome();
  };
  EXPECT_THAT(outcome_with(20, false), ElementsAre("1 sound"));
  EXPECT_THAT(outcome_with(85, false), ElementsAre("1 doubtful"));
  EXPECT_THAT(outcome_with(200, false), ElementsAre("1 wrong", "launch-cost-timed"));
  EXPECT_THAT(outcome_with(30, true), ElementsAre("1 wrong", "launch-cost-timed"));
}

TEST_F(TimedWork, ATimerInsideACaptureStopsBeforeItsWork) {
  program.call(CallKind::capture_begin, 5)
      .read(1)
      .call(CallKind::launch, 5)
      .stop(2)
      .call(CallKind::capture_end, 5);
  program.read(3).launch(1000).wait().stop(4);
  EXPECT_THAT(outcome(), ElementsAre("1 wrong", "3 sound", "timer-before-launch"));
}

TEST_F(TimedWork, AWaitForNothingIsWrongOnlyIfUntimedWorkFollows) {
  program.read(1).host(20).wait().stop(2).read(3).launch(1000).wait().stop(4);
  EXPECT_THAT(outcome(), ElementsAre("3 sound"));
  program.read(5).host(30).wait().stop(6).launch(1000).wait();
  EXPECT_THAT(outcome(), ElementsAre("3 sound", "5 wrong", "timer-before-launch"));
}

TEST_F(TimedWork, AnotherProcessCountsOnlyIfItIsBusyOnThisGpu) {
  EXPECT_EQ(verdict_beside(0, 0), Soundness::sound);
  EXPECT_EQ(verdict_beside(1, 0), Soundness::sound);
  EXPECT_EQ(verdict_beside(1, 0.9), Soundness::wrong);
}

TEST_F(TimedWork, TheProgramsOwnProcessesMayShareAGpu) {
  program.process.device_uuid = "a";
  program.read(1).launch(1000).wait().stop(2);
  ProcessTrace other = program.process;
  const auto verdict = [&] {
    return audit_trace({{program.process, other}}).report.timers.at(0).verdict;
  };
  EXPECT_EQ(verdict(), Soundness::doubtful);
  other.names[2] = "/home/user/other.cu";
  EXPECT_EQ(verdict(), Soundness::wrong);
  other.device_uuid = "b";
  EXPECT_EQ(verdict(), Soundness::sound);
}

}  // namespace
}  // namespace syncscope::trace
