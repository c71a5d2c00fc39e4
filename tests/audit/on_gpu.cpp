// Audits tests/audit/programs on a GPU. They are compiled here, so a build without one never pays.

#include <algorithm>
#include <functional>

#include "core/io/document.h"
#include "kernels/system_backend.h"
#include "tests/audit/marked_programs.h"
#include "tests/audit/marked_races.h"
#include "tests/audit/marked_steps.h"
#include "tests/audit/replayed_kernels.h"
#include "tests/audit/wait_gains.h"
#include "tests/support/counter_refusal.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope::trace {
namespace {

class AuditOnGpu : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (std::ranges::none_of(SystemBackend().survey().devices, &DeviceInfo::is_gpu))
      GTEST_SKIP() << "no GPU";
  }

  bool has_package(const std::string& name) const {
    return scratch
               .shell("python3 -c 'import importlib.util as u; assert u.find_spec(\"" + name +
                      "\")'")
               .status == 0;
  }

  /// The command that runs the program, or nothing if what it needs is not installed.
  std::string command_for(const std::string& program) const {
    const std::string path = "'" + program_path(program).string() + "'";
    if (program.ends_with(".py")) {
      const std::string package = program == "right_cupy.py"       ? "cupy"
                                  : program.ends_with("jax.py")    ? "jax"
                                  : program.ends_with("triton.py") ? "triton"
                                  : program.ends_with("timers.py") ? "tqdm"
                                                                   : "torch";
      return has_package(package) ? "python3 " + path : "";
    }
    if (scratch.shell("command -v nvcc").status != 0) return "";
    EXPECT_EQ(scratch.shell("nvcc -std=c++17 -arch=native -g -lineinfo -O2 -o program " + path).err,
              "");
    return "./program";
  }

  syncscope::Run audit(const std::string& command, int status,
                       const std::string& flags = "") const {
    const Printed printed = scratch.shell("rm -f a.syncscope; $cli audit " + flags +
                                          " --save a.syncscope -- " + command);
    EXPECT_EQ(printed.status, status) << printed.out << printed.err;
    return open_recording(scratch / "a.syncscope").runs.at(0);
  }

  syncscope::Run profile(const std::string& command) const {
    const Printed printed =
        scratch.shell("rm -f a.syncscope; $cli profile --save a.syncscope -- " + command);
    EXPECT_EQ(printed.status, 0) << printed.out << printed.err;
    return open_recording(scratch / "a.syncscope").runs.at(0);
  }

  /// The program must run once, and give the results that it gives alone.
  AuditReport profile_unharmed(const std::string& command, const std::string& flags = "") const {
    const std::string alone =
        scratch.shell(command + " >/dev/null; cat results.txt; rm results.txt").out;
    const Printed printed =
        scratch.shell("$cli profile --replay " + flags + " --save a.syncscope -- " + command);
    EXPECT_EQ(printed.status, 0) << printed.out << printed.err;
    EXPECT_NE(alone, "");
    EXPECT_EQ(scratch.shell("cat results.txt; rm results.txt").out, alone) << command;
    return open_recording(scratch / "a.syncscope").runs.at(0).audit.value_or(AuditReport{});
  }

  Scratch scratch;
};

TEST_P(AuditOnGpu, GivesTheMarkedFindingsAndNoOthers) {
  const std::string command = command_for(GetParam());
  if (command.empty()) GTEST_SKIP() << "what it needs is not installed";
  const syncscope::Run run = audit(command, GetParam().starts_with("wrong") ? 1 : 0);
  EXPECT_EQ(marks_of(run.findings), marks_in(GetParam()));
  const AuditReport report = run.audit.value_or(AuditReport{});
  EXPECT_EQ(report.ending, "exited with status 0");
  EXPECT_EQ(report.timers.empty(), GetParam() == kProgramWithNoTimer);
}

std::vector<std::string> programs_for_gpu() {
  std::vector<std::string> programs = kMarkedPrograms;
  for (const std::string& twins : kTwinPrograms)
    programs.insert(programs.end(), {"wrong_" + twins, "right_" + twins});
  return programs;
}

INSTANTIATE_TEST_SUITE_P(Programs, AuditOnGpu, testing::ValuesIn(programs_for_gpu()));

TEST_F(AuditOnGpu, EachRaceCaseGivesItsMarkedFindings) {
  if (scratch.shell("command -v nvcc").status != 0) GTEST_SKIP() << "no nvcc";
  ASSERT_EQ(
      scratch.shell("nvcc -arch=native -g -o program '" + program_path("races.cu").string() + "'")
          .status,
      0);
  for (const std::string& name : kRaceCases) {
    const std::set<std::string> marks = marks_of_race_case(name);
    EXPECT_EQ(
        marks_of(audit("./program " + name, marks.empty() || name == "waits" ? 0 : 1, "--races")
                     .findings),
        marks)
        << name;
  }
}

TEST_F(AuditOnGpu, EachSampleRaceIsAtItsLineAndItsTwinHasNone) {
  if (!has_package("torch") || scratch.shell("command -v nvcc").status != 0)
    GTEST_SKIP() << "no PyTorch or no nvcc";
  for (const auto& entry : std::filesystem::directory_iterator(kAuditTests / "races")) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() != ".py" && file.extension() != ".cu") continue;
    const std::set<std::string> marks = race_marks_in(file, " race: ");
    std::vector<Finding> warnings =
        audit(command_for(file), marks.empty() ? 0 : 1, "--races").findings;
    std::erase_if(warnings, std::not_fn(&Finding::is_problem));
    EXPECT_EQ(marks_of(warnings), marks) << file;
  }
}

TEST_F(AuditOnGpu, ATrainingLoopHasItsModulesAndEachSlowdownItsLine) {
  const std::string command = command_for("steps.py");
  if (command.empty()) GTEST_SKIP() << "no PyTorch";
  expect_steps_explained([&](const std::string& mode) {
    const syncscope::Run run = profile(command + " " + mode);
    return std::pair(run.audit.value_or(AuditReport{}), run.findings);
  });
}

TEST_F(AuditOnGpu, CompiledHostCodeHasItsLineAndTheProfilerApiIsHonoured) {
  const std::string command = command_for("steps.cu");
  if (command.empty()) GTEST_SKIP() << "no nvcc";
  expect_first_finding(profile(command + " host").findings, "host-work",
                       line_marked("steps.cu", "host"));
  EXPECT_THAT(profile(command + " marked").audit.value_or(AuditReport{}).kernels,
              ElementsAre(Field(&KernelTotals::count, 10), Field(&KernelTotals::count, 10)));
}

TEST_F(AuditOnGpu, AWaitsCostIsWhatRemovingItGains) {
  const std::string command = command_for("waits.cu");
  if (command.empty()) GTEST_SKIP() << "no nvcc";
  ASSERT_EQ(scratch.shell("$cli profile --save a.syncscope -- " + command).status, 0);
  expect_costs_near_gains(
      open_recording(scratch / "a.syncscope").runs.at(0).audit.value_or(AuditReport{}),
      scratch.shell(command + " measure").out);
}

TEST_F(AuditOnGpu, ReplaysLeaveAProgramsStateAsItWas) {
  const std::string command = command_for("stateful.cu");
  if (command.empty()) GTEST_SKIP() << "no nvcc";
  AuditReport report = profile_unharmed(command + " pinned");
  for (const auto& [kernel, grid] :
       {std::pair{"bump", "40000"}, {"bump_each", "20000"}, {"take_ticket", "1"}})
    EXPECT_TRUE(replay_of(report, kernel, grid).hot) << replay_of(report, kernel, grid).reason;
  EXPECT_THAT(replay_of(report, "bump_each", "1").reason, HasSubstr("host-mapped"));
  report = profile_unharmed(command + " capture");
  EXPECT_EQ(replay_of(report, "gather", "5").reason, "a graph is being captured");
  EXPECT_TRUE(replay_of(report, "in_graph").hot) << replay_of(report, "in_graph").reason;
}

TEST_F(AuditOnGpu, AnEditIsCheckedAgainstACaptureOrAgainstMain) {
  const std::string command = command_for("stateful.cu");
  if (command.empty()) GTEST_SKIP() << "no nvcc";
  profile_unharmed(command, "--capture ticket --capture-launch 3");
  const std::string program = "'" + program_path("stateful.cu").string() + "' ";
  scratch.shell("sed 's/= tickets + 1/= 1/' " + program + "> wrong.cu");
  const auto verdict_on = [&](const std::string& files) {
    return scratch.shell("$cli sweep " + files).out;
  };
  EXPECT_THAT(verdict_on("take_ticket.launch " + program), HasSubstr("the edit match"));
  EXPECT_THAT(verdict_on("take_ticket.launch wrong.cu"), HasSubstr("the edit differ"));
  EXPECT_THAT(verdict_on(program + "--from-main --kernel bump --block 125"),
              HasSubstr("the edit match"));
}

TEST_F(AuditOnGpu, ReplaysLeaveAFrameworksResultsAsTheyWere) {
  int tried = 0;
  for (const std::string framework : {"torch", "triton", "cupy", "jax"}) {
    if (!has_package(framework)) continue;
    ++tried;
    const AuditReport report = profile_unharmed(
        "python3 '" + (kAuditTests / "programs/frameworks.py").string() + "' " + framework);
    std::size_t replayed = 0;
    for (const KernelTotals& kernel : report.kernels) {
      const Replay replay = kernel.replay.value_or(Replay{});
      replayed += replay.hot ? 1 : 0;
      // JAX's tuner has kernels that write to the host.
      if (kernel.replay && !replay.hot) {
        EXPECT_THAT(framework + ": " + replay.reason,
                    AllOf(StartsWith("jax: "), HasSubstr("host-mapped")));
      }
    }
    EXPECT_GT(replayed, 0U) << framework;
  }
  if (tried == 0) GTEST_SKIP() << "no framework is installed";
}

#ifdef SYNCSCOPE_HAVE_COUNTERS
TEST_F(AuditOnGpu, EachExplainedKernelOfAProgramGetsItsLines) {
  const std::string command = command_for("stateful.cu");
  if (command.empty()) GTEST_SKIP() << "no nvcc";
  ASSERT_EQ(
      scratch.shell("$cli profile --explain --kernel bump --save a.syncscope -- " + command).status,
      0);
  const syncscope::Run run = open_recording(scratch / "a.syncscope").runs.at(0);
  ASSERT_THAT(run.explanations, SizeIs(2));
  for (const Explanation& one : run.explanations) {
    SYNCSCOPE_REQUIRE_COUNTERS(one);
    EXPECT_THAT(one.lines, Contains(Field(&LineSamples::file, testing::EndsWith("stateful.cu"))))
        << one.no_lines;
  }
  EXPECT_EQ(std::ranges::count(scratch.read("results.txt"), '\n'), 1);
}
#endif

TEST_F(AuditOnGpu, WorkThatIsLaunchedFromTheDeviceFailsTheCommand) {
  if (scratch.shell("command -v nvcc").status != 0) GTEST_SKIP() << "no nvcc";
  scratch.write("a.cu",
                "__global__ void child() {}\n"
                "__global__ void parent() { BODY; }\n"
                "int main() { parent<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n");
  const auto ids_with = [&](const std::string& body, int status) {
    scratch.write("body.h", "#define BODY " + body + "\n");
    scratch.shell("nvcc -arch=native -rdc=true -include body.h a.cu -o program");
    return ids_of(audit("./program", status).findings);
  };
  EXPECT_THAT(ids_with("", 0), IsEmpty());
  EXPECT_THAT(ids_with("child<<<1, 1>>>()", 1), ElementsAre(kNotRecorded));
}

TEST_F(AuditOnGpu, FindingSurvivesHoweverTheProgramEnds) {
  const std::string command = command_for("wrong_ending.cu");
  if (command.empty()) GTEST_SKIP() << "no nvcc";
  for (const auto& [ending, status] :
       {std::pair{" abort", 134}, {" _exit", 3}, {" reset", 0}, {" kill", 137}}) {
    const syncscope::Run run = audit(command + ending, 1);
    std::vector<Finding> bugs = run.findings;
    std::erase_if(bugs, [](const Finding& finding) { return finding.is_shortfall(); });
    EXPECT_EQ(marks_of(bugs), marks_in("wrong_ending.cu")) << ending;
    EXPECT_EQ(std::ranges::count(run.findings, kProgramFailed, &Finding::id), status != 0 ? 1 : 0);
    EXPECT_EQ(run.audit.value_or(AuditReport{}).exit_status, status);
  }
}

}  // namespace
}  // namespace syncscope::trace
