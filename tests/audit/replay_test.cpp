#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "app/capture/call_roles.h"
#include "app/capture/driver_lock.h"
#include "core/findings/replay_kinds.h"
#include "core/profile/capture_picker.h"
#include "core/profile/profile_analysis.h"
#include "core/profile/replay_analysis.h"
#include "core/profile/replay_difference.h"
#include "core/trace/pauses.h"
#include "tests/audit/finding_matchers.h"
#include "tests/audit/scripted_program.h"
#include "tests/support/matchers.h"

namespace syncscope::trace {
namespace {

Summary replayed_at(double microseconds) { return {12, Duration{microseconds}}; }

ReplayEvidence evidence_of(double in_program, double hot, double cold) {
  return {Duration{in_program}, replayed_at(hot), replayed_at(cold)};
}

Finding finding_of(const JudgedReplay& replay) { return replay.finding.value_or(Finding{}); }

TEST(ReplayDifference, TimesThatAgreeGetNoCauseHoweverMuchEvidenceThereIs) {
  ReplayEvidence evidence = evidence_of(104, 100, 300);
  evidence.overlapped = Duration{100};
  EXPECT_EQ(judge_replay(evidence).difference, ReplayDifference::none);
  EXPECT_FALSE(judge_replay(evidence).finding);
  EXPECT_EQ(judge_replay(evidence_of(1.4, 1, 3)).difference, ReplayDifference::none);
}

TEST(ReplayDifference, ACauseIsNamedOnlyIfItIsLargeEnoughAndOfTheRightSign) {
  EXPECT_EQ(judge_replay(evidence_of(150, 100, 170)).difference, ReplayDifference::cache);
  EXPECT_EQ(judge_replay(evidence_of(70, 100, 170)).difference, ReplayDifference::unknown);
  const JudgedReplay partly = judge_replay(evidence_of(200, 100, 140));
  EXPECT_EQ(partly.difference, ReplayDifference::unknown);
  EXPECT_EQ(finding_of(partly).number("cold"), 140);
  EXPECT_TRUE(finding_of(partly).fact("partly"));
  EXPECT_THAT(partly.reason, HasSubstr("140 µs"));

  ReplayEvidence evidence = evidence_of(150, 100, 101);
  EXPECT_TRUE(finding_of(judge_replay(evidence)).fact("no_cause"));
  EXPECT_FALSE(finding_of(judge_replay(evidence)).fact("has_clocks"));
  evidence.program_mhz = 1320;
  evidence.replay_mhz = 1980;
  EXPECT_EQ(judge_replay(evidence).difference, ReplayDifference::clocks);
  EXPECT_THAT(finding_of(judge_replay(evidence)), has_kind(kReplayDiffersByClocks));
  std::swap(evidence.program_mhz, evidence.replay_mhz);
  EXPECT_EQ(judge_replay(evidence).difference, ReplayDifference::unknown);
  evidence.in_program = Duration{67};
  EXPECT_EQ(judge_replay(evidence).difference, ReplayDifference::clocks);
}

TEST(ReplayDifference, ADifferenceBetweenTheTimersIsNotBlamedOnAnotherCause) {
  ReplayEvidence evidence = evidence_of(220, 200, 201);
  EXPECT_EQ(judge_replay(evidence).difference, ReplayDifference::unknown);
  evidence.traced = Duration{219};
  EXPECT_EQ(judge_replay(evidence).difference, ReplayDifference::timer);
  EXPECT_THAT(finding_of(judge_replay(evidence)), has_kind(kReplayDiffersByTimer));
  EXPECT_EQ(finding_of(judge_replay(evidence)).number("traced"), 219);
  evidence.cold.median = Duration{300};
  EXPECT_EQ(judge_replay(evidence).difference, ReplayDifference::timer);
  evidence.traced = Duration{200};
  EXPECT_EQ(judge_replay(evidence).difference, ReplayDifference::cache);
}

TEST(ReplayDifference, TwoCausesThatWouldEachDoAreBothNamed) {
  ReplayEvidence evidence = evidence_of(150, 100, 160);
  evidence.overlapped = Duration{150};
  evidence.beside = "copy";
  const Finding finding = finding_of(judge_replay(evidence));
  EXPECT_THAT(finding, has_kind(kReplayDiffersByOverlap));
  EXPECT_EQ(finding.number("overlap"), 1);
  EXPECT_EQ(finding.number("cold"), 160);
  EXPECT_TRUE(finding.fact("either"));
}

class ScriptedReplay : public testing::Test {
 protected:
  void launch(const std::string& name, int length, std::uint32_t stream = 0) {
    const NameId id = names_.try_emplace(name, program.process.add_name(name)).first->second;
    program.launch(length, stream).process.work.back().name = id;
  }

  /// Every launch counts as captured.
  void choose(const std::vector<std::string>& patterns = {}) {
    trace.processes = {program.process};
    const ProcessTrace& process = trace.processes[0];
    analysis = profile_trace(trace);
    std::map<NameId, Size> counts;
    for (const Work& work : process.work) {
      const std::string& name = process.names[work.name];
      const auto& [grid, block, registers, shared_memory] = process.shapes.at(work.shape);
      if (!is_collective(name))
        taken.push_back({{},
                         {.symbol = name,
                          .grid = {grid.begin(), grid.end()},
                          .block = {block.begin(), block.end()},
                          .gpu = "a",
                          .launch = ++counts[work.name]},
                         &process,
                         &work});
    }
    choices = choose_replays(trace, analysis.rows, taken, patterns);
  }

  Replay replay_first(double time, const ClockLog& clocks = {}) {
    Point point{.timer = "calibrated", .summary = replayed_at(time), .sensors = Sensors{2000}};
    add_replays(analysis, {{choices.at(0), {point, point}}}, clocks);
    return analysis.report.kernels.at(choices[0].row).replay.value_or(Replay{});
  }

  ScriptedProgram program;
  Trace trace;
  Analysis analysis;
  std::vector<TakenCapture> taken;
  std::vector<ChosenCapture> choices;

 private:
  std::map<std::string, NameId> names_;
};

TEST_F(ScriptedReplay, TheFirstUsualLaunchIsChosenOfTheKernelsThatTakeTheTime) {
  for (const int length : {1, 30, 101, 100, 100, 100, 99}) launch("main", 1000 * length);
  for (int i = 0; i < 30; ++i) launch("tiny" + std::to_string(i), 1);
  choose();
  EXPECT_THAT(choices, SizeIs(10));
  EXPECT_EQ(choices[0].capture->launch.launch, 3U);
  EXPECT_THAT(choose_replays(trace, analysis.rows, taken, {"Tiny2?", "AI"}), SizeIs(11));
  EXPECT_THAT(unmatched_patterns(analysis.rows, {"ai", "mian"}),
              ElementsAre(Field(&Finding::subject, "mian")));
}

TEST_F(ScriptedReplay, ACollectiveIsNotReplayed) {
  launch("ncclDevKernel_AllReduce(int)", 200);
  launch("scale_for_nccl", 100);
  choose();
  EXPECT_THAT(choices.at(0).refusal, HasSubstr("it is a collective"));
  EXPECT_EQ(choices.at(1).refusal, "");
}

TEST_F(ScriptedReplay, OverlapIsWorkOnTheSameGpu) {
  launch("main", 1000);
  launch("other", 800, 1);
  choose();
  EXPECT_THAT(replay_first(500).reason, AllOf(StartsWith("other "), HasSubstr("80%")));
  trace.processes[0].work[1].device = 1;
  EXPECT_EQ(replay_first(500).difference, ReplayDifference::unknown);
}

TEST_F(ScriptedReplay, TheClockCountsOnlyWhereItWasSteadyAroundTheLaunch) {
  using std::chrono::milliseconds;
  launch("main", 1000);
  choose();
  const auto with = [&](int later, double mhz) {
    return replay_first(500, {{"a", {{milliseconds(980), 1000}, {milliseconds(later), mhz}}}})
        .difference;
  };
  EXPECT_EQ(with(1020, 1000), ReplayDifference::clocks);
  EXPECT_EQ(with(1020, 400), ReplayDifference::unknown);
  EXPECT_EQ(with(5000, 1000), ReplayDifference::unknown);
}

TEST(CapturePauses, TheyAreClosedUpAndTheWorkInThemIsDropped) {
  using std::chrono::microseconds;
  ScriptedProgram program;
  program.launch(100).wait().host(1000);
  const Time start = program.now();
  program.host(1000).launch(50).host(8995);
  const Time end = program.now();
  ProcessTrace process = program.host(1000).launch(200).wait().process;
  const Work last = process.work.back();
  process.pauses = {{start, end}};
  leave_out_pauses(process);
  ASSERT_THAT(process.work, SizeIs(2));
  EXPECT_EQ(process.work[1].start, last.start - microseconds(10'000));
  EXPECT_EQ(process.work[1].end - process.work[1].start, microseconds(200));
  EXPECT_EQ(by_the_clock(process, process.work[1].start), last.start);
  EXPECT_EQ(without_pauses(process, start + microseconds(5)), start);
}

TEST(CapturePicking, EveryShapeIsTakenOnceAndRepeatsOnlyWhileThatIsCheap) {
  CapturePicker picker({.task = Task::profile, .audit = {.capture = {{"add"}}}});
  const std::size_t add = picker.id_of("add");
  const auto shape_of = [](unsigned blocks) { return Shape{{blocks, 1, 1}, {32, 1, 1}}; };
  EXPECT_FALSE(picker.count(picker.id_of("other"), shape_of(1), 0));
  EXPECT_FALSE(picker.count(picker.id_of("nccl_add"), shape_of(1), 0));
  EXPECT_TRUE(picker.count(add, shape_of(1), 0));
  const auto again = picker.count(add, shape_of(1), 0).value_or(CapturePicker::Pick{});
  EXPECT_TRUE(again.is_extra);
  picker.note_pause(again, std::chrono::seconds(3));
  EXPECT_FALSE(picker.count(add, shape_of(1), 0));
  EXPECT_TRUE(picker.count(add, shape_of(2), 0));
  int taken = 0;
  for (unsigned blocks = 3; blocks < 1000; ++blocks)
    taken += picker.count(add, shape_of(blocks), 0) ? 1 : 0;
  EXPECT_THAT(taken, AllOf(testing::Gt(16), testing::Lt(32))) << "a new shape at every launch";
}

TEST(CaptureDriverLock, OthersWaitOutsideAndOneThatStaysInsideIsNoticed) {
  using namespace std::chrono_literals;
  capture::DriverLock driver_lock;
  driver_lock.enter();
  std::atomic<bool> has_entered = false;
  std::jthread other;
  {
    const capture::DriverLock::Exclusive exclusive(driver_lock, 1ms);
    EXPECT_TRUE(exclusive.is_alone());
    other = std::jthread([&] {
      driver_lock.enter();
      has_entered = true;
    });
    std::this_thread::sleep_for(20ms);
    EXPECT_FALSE(has_entered);
  }
  other.join();
  EXPECT_FALSE(capture::DriverLock::Exclusive(driver_lock, 1ms).is_alone());
}

TEST(CaptureCalls, EveryFormOfACallHasItsRole) {
  using enum capture::CallRole;
  for (const auto& [name, role] : {std::pair{"cuLaunchKernelEx_ptsz", launches_by_config},
                                   {"cuLaunchCooperativeKernelMultiDevice", other},
                                   {"cuMemAllocHost_v2", allocates},
                                   {"cuMemAllocFromPoolAsync_ptsz", allocates_in_order},
                                   {"cuStreamBeginCaptureToGraph", begins_capture},
                                   {"cuGraphExecKernelNodeSetParams_v2", changes_graph}})
    EXPECT_EQ(capture::role_of_call(name), role) << name;
}

}  // namespace
}  // namespace syncscope::trace
