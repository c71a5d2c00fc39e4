// Programs are captured on the simulated GPU, and their captures are replayed on the pretend one.

#include "core/io/capture_file.h"
#include "core/model/words.h"
#include "core/os/files.h"
#include "tests/audit/finding_matchers.h"
#include "tests/audit/replayed_kernels.h"
#include "tests/audit/simulated_audit.h"
#include "tests/support/matchers.h"
#include "tests/support/user_kernels.h"

#ifdef SYNCSCOPE_MOCK_CUDA

namespace syncscope::trace {
namespace {

class SimulatedCapture : public SimulatedAudit {
 protected:
  SimulatedCapture() { job = "profile"; }

  /// The program must run once, and give the results that it gives alone.
  syncscope::Run profile_unharmed(const std::string& command, const std::string& flags,
                                  int status = 0) {
    const std::string alone = scratch.shell(command + "; rm results.txt").out;
    syncscope::Run run = audited(command, status, flags);
    EXPECT_THAT(printed.out, StartsWith(alone));
    EXPECT_EQ(scratch.shell("cat results.txt; rm results.txt").out, alone) << command;
    return run;
  }

  Size captured_launch(const std::string& flags) {
    scratch.shell("rm -f bump.launch");
    profile_unharmed("./program", "--capture 'bump(' " + flags);
    return CaptureFile(scratch / "bump.launch").launch().launch;
  }

  std::string refusal(const std::string& command, const std::string& flags) {
    return finding_with(profile_unharmed(command, flags, 1).findings, "capture-failed").observation;
  }

  PretendGpuBackend gpu;
};

TEST_F(SimulatedCapture, ACaptureHasAllThatItsLaunchReachesAndItsPausesAreLeftOut) {
  const std::string program = command_for("stateful.cu", "-lineinfo");
  profile_unharmed(program, "");
  const AuditReport plain = report;
  EXPECT_EQ(scratch.shell("ls *.launch").out, "");

  profile_unharmed(program, "--capture '*' --capture-launch 2 --capture-to out");
  EXPECT_EQ(scratch.shell("cd out; stat -c '%n %a' *").out,
            "bump.launch 600\nbump_each.launch 600\ntake_ticket.launch 600\n");
  EXPECT_THAT(report.notes, Contains(HasSubstr("paused")));
  EXPECT_NEAR(report.splits.at(0).whole().count(), plain.splits.at(0).whole().count(), 1000);
  EXPECT_EQ(report.kernels.at(0).total, plain.kernels.at(0).total);
  const SavedCapture saved = report.kernels.at(0).capture.value_or(SavedCapture{});
  EXPECT_THAT(split(read_text_file(saved.source), '\n').at(saved.line - 1),
              HasSubstr("void bump("));
  // The table, the two arrays that it points at, and the module's variable; not the third array.
  EXPECT_THAT(CaptureFile(scratch / "out/bump_each.launch").launch().regions, SizeIs(4));

  Plan plan{.timers = {"synced"}, .sampling = {.count = 8}};
  for (const char* name : {"bump", "bump_each", "take_ticket"})
    plan.kernels.push_back({{scratch / fmt::format("out/{}.launch", name)}});
  for (const CacheMode cache : {CacheMode::hot, CacheMode::rotate}) {
    plan.cache = cache;
    const syncscope::Run run = run_to_end(gpu, plan);
    EXPECT_THAT(failures_of(run), IsEmpty());
    EXPECT_THAT(finding_with(run.findings, "capture-reproduces").parts, SizeIs(3));
  }
}

TEST_F(SimulatedCapture, ALaunchIsPickedByItsIndexItsStepOrItsLine) {
  const std::string program = command_for("stateful.cu");
  const std::string text = read_text_file(program_path("stateful.cu"));
  const auto line = std::ranges::count(text.substr(0, text.find("the second line")), '\n') + 1;
  EXPECT_EQ(captured_launch(""), 1U);
  EXPECT_EQ(captured_launch("--capture-launch 4"), 4U);
  EXPECT_EQ(captured_launch("--capture-step 4"), 7U);
  EXPECT_EQ(captured_launch(fmt::format("--capture-line stateful.cu:{}", line)), 2U);
  EXPECT_THAT(refusal(program, "--capture 'bump(' --capture-launch 11"),
              HasSubstr("only 10 launches"));
  EXPECT_THAT(refusal(program, "--capture 'bump(' --capture-line stateful.cu:1"),
              HasSubstr("most are at stateful.cu:"));
  EXPECT_THAT(refusal(program + " pinned", "--capture 'bump(' --capture-grid 1"),
              HasSubstr("host-mapped"));
  EXPECT_THAT(refusal(program + " managed", "--capture 'bump(' --capture-grid 1"),
              HasSubstr("managed"));
  EXPECT_THAT(refusal(program + " capture", "--capture gather --capture-grid 5"),
              HasSubstr("a graph is being captured"));
  EXPECT_EQ(fact_text(finding_with(profile_unharmed(program, "--capture bunp", 1).findings,
                                   "kernel-unmatched"),
                      "kernels"),
            "bump, bump_each and take_ticket");
}

TEST_F(SimulatedCapture, AGraphsKernelIsCapturedAndEachNodeRunsOnceInEachLaunch) {
  const std::string program = command_for("stateful.cu") + " capture";
  const auto launches_of = [&](const std::string& flags) {
    profile_unharmed(program, flags);
    std::map<std::string, std::size_t> counts;
    for (const KernelTotals& kernel : report.kernels) counts[kernel.name] += kernel.count;
    return counts;
  };
  const auto plain = launches_of("");
  for (const Size launch : {1, 2}) {
    EXPECT_EQ(launches_of(fmt::format("--capture in_graph --capture-launch {}", launch)), plain);
    EXPECT_EQ(CaptureFile(scratch / "in_graph.launch").launch().launch, launch);
    const Plan plan{.timers = {"synced"},
                    .sampling = {.count = 2},
                    .kernels = {{{scratch / "in_graph.launch"}}}};
    EXPECT_THAT(ids_of(run_to_end(gpu, plan).findings), Contains("capture-reproduces"));
  }
  EXPECT_EQ(launches_of("--capture 'bump(' --capture-grid 2"), plain) << "the last node";
}

TEST_F(SimulatedCapture, ReplaysComeFromTheOneRunAndLeaveNoFile) {
  const Plan plan{
      .task = Task::profile,
      .audit = {
          .command = {command_for("stateful.cu")}, .folder = scratch.path(), .replays = true}};
  const syncscope::Run run = run_to_end(gpu, plan);
  report = run.audit.value_or(AuditReport{});
  EXPECT_EQ(scratch.read("results.txt"), run.output);
  EXPECT_EQ(scratch.shell("find . -name '*.launch'").out, "");
  for (const auto& [kernel, grid] :
       {std::pair{"bump", "40000"}, {"bump_each", "20000"}, {"take_ticket", "1"}}) {
    const Replay replay = replay_of(report, kernel, grid);
    EXPECT_TRUE(replay.hot && replay.cold) << kernel << ": " << replay.reason;
  }
}

TEST_F(SimulatedCapture, ChoicesThatCannotBeMetAreRefusedBeforeTheProgramRuns) {
  for (const auto& [flags, words] :
       {std::pair{"--no-replay --kernel a", "kernel: it "},
        {"--kernel ''", "kernel: it "},
        {"--capture-step 2", "capture: give"},
        {"--capture a --capture-step 2 --capture-launch 1", "one only"},
        {"--capture a --capture-launch 0", "whole number from 1"},
        {"--capture a --capture-line main.cu", "FILE:LINE"},
        {"--capture a --capture-to /dev/null/a", "cannot write in"}}) {
    const Printed refused = scratch.shell(fmt::format("$cli profile {} -- echo ran", flags));
    EXPECT_EQ(std::pair(refused.status, refused.out), std::pair(2, std::string())) << flags;
    EXPECT_THAT(refused.err, HasSubstr(words));
  }
}

}  // namespace
}  // namespace syncscope::trace

#endif
