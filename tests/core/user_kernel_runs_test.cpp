#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "core/analysis/ranking.h"
#include "core/engine/child_run.h"
#include "core/engine/run_plan.h"
#include "core/findings/point_kinds.h"
#include "core/os/environment.h"
#include "tests/support/matchers.h"
#include "tests/support/user_kernels.h"

namespace syncscope {
namespace {

class PretendChild : public testing::Environment {
  void SetUp() override {
    if (!std::getenv(kPretendChild)) return;
    const auto at_20 = [](void (*failure)()) {
      return [failure](const LaunchShape&, void** arguments) {
        const int n = *static_cast<int*>(arguments[2]);
        if (n == 20) failure();
        std::copy_n(*static_cast<float**>(arguments[1]), n, *static_cast<float**>(arguments[0]));
      };
    };
    pretend_bodies()["exits"] = at_20([] { std::_Exit(0); });
    pretend_bodies()["is_killed"] = at_20([] { static_cast<void>(std::raise(SIGKILL)); });
    pretend_bodies()["reads"] = at_20([] { static_cast<void>(std::getchar()); });
    pretend_bodies()["asserts_block"] = [](const LaunchShape& shape, void** arguments) {
      if (shape.block[0] != 256) {
        std::ofstream(environment_text(kPretendSteadyTimes), std::ios::app) << "x";
        throw PointError(Status::failed, "an assertion", PointError::Reach::device);
      }
      std::copy_n(*static_cast<float**>(arguments[1]), *static_cast<int*>(arguments[2]),
                  *static_cast<float**>(arguments[0]));
    };
    serve_if_pretend_child();
  }
};

const auto* const kPretendChildHook = testing::AddGlobalTestEnvironment(new PretendChild);

class UserKernelRun : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  }

  Plan plan_of(const std::vector<std::string>& names) const {
    Plan plan{.sizes = "10,20,30", .timers = {"naive", "synced"}, .sampling = {.count = 2}};
    for (const std::string& name : names) plan.kernels.push_back({.source = {file}, .name = name});
    return plan;
  }

  static std::vector<std::string> synced_statuses(const RunData& run) {
    std::vector<std::string> statuses;
    for (const Point& point : run.points) {
      if (point.timer == "synced") statuses.push_back(point.workload + " " + name_of(point.status));
    }
    return statuses;
  }

  KernelScratch scratch;
  std::string file = scratch.write("k.cu", kPretendKernels);
  PretendGpuBackend backend;
};

TEST_F(UserKernelRun, ACrashUnderAnotherGuessCostsNoPointAndIsNotRepeated) {
  file = scratch.write("k.cu", std::string(kPretendKernels) + "KERNEL(asserts_block)");
  setenv(kPretendSteadyTimes, (scratch / "crashes").c_str(), 1);
  Plan plan = plan_of({"asserts_block"});
  // Or a busy machine could put the made-up values in doubt, and no other block would be tried.
  plan.kernels[0].arguments = {{"in", ":random"}};
  const RunData run = run_to_end(backend, plan);
  unsetenv(kPretendSteadyTimes);
  EXPECT_THAT(synced_statuses(run), AllOf(SizeIs(3), Each("asserts_block ok")));
  EXPECT_EQ(run.finish.outcome, Outcome::completed) << run.finish.error;
  EXPECT_EQ(scratch.read("crashes"), "x");
}

TEST_F(UserKernelRun, ACrashAHangAndAWrongAnswerEachFailOnlyTheirOwnPoints) {
  Plan plan = plan_of({"crashes", "hangs", "slips", "copies"});
  plan.kernels[2].reference = "copies";
  plan.launch_limit = std::chrono::seconds(1);
  const RunData run = run_to_end(backend, plan);
  EXPECT_THAT(synced_statuses(run),
              ElementsAre("crashes ok", "crashes failed", "crashes ok", "hangs ok", "hangs timeout",
                          "hangs timeout", "slips wrong-result", "slips wrong-result",
                          "slips wrong-result", "copies ok", "copies ok", "copies ok"));
  EXPECT_EQ(run.points.size(), 24U);
  EXPECT_EQ(run.finish.outcome, Outcome::completed) << run.finish.error;
  EXPECT_EQ(run.listings.size(), 1U);
  EXPECT_EQ(std::ranges::count(ids_of(run.findings), "own-launch"), 1);
  EXPECT_THAT(finding_with(run.findings, "own-launch").parts, SizeIs(4));
  EXPECT_EQ(std::ranges::count(ids_of(run.findings), "failed"), 1);
  EXPECT_TRUE(finding_with(run.findings, "wrong-result").is(kUserKernelOutputsDiffer));
  EXPECT_EQ(finding_with(run.findings, "own-resources").parts.at(0).number("occupancy"), 0.5);

  // From the cache: a file that changes between two children must not mix its versions' points.
  RunData cut;
  run_plan(backend, {plan_of({"crashes"})}, {}, [&](Record record) {
    if (std::holds_alternative<Point>(record))
      scratch.write("k.cu", std::string(kPretendKernels) + "\n");
    cut.apply(std::move(record));
  });
  EXPECT_THAT(synced_statuses(cut), ElementsAre("crashes ok", "crashes failed"));
  EXPECT_THAT(cut.finish.error, HasSubstr("changed"));
}

TEST_F(UserKernelRun, AChildThatEndsWithoutAWordFailsOnlyItsPointAndItsInputIsEmpty) {
  scratch.write("k.cu",
                std::string(kPretendKernels) + "KERNEL(exits) KERNEL(is_killed) KERNEL(reads)");
  const RunData run = run_to_end(backend, plan_of({"exits", "is_killed", "reads"}));
  EXPECT_THAT(synced_statuses(run),
              ElementsAre("exits ok", "exits failed", "exits ok", "is_killed ok",
                          "is_killed failed", "is_killed ok", "reads ok", "reads ok", "reads ok"));
  EXPECT_EQ(run.points.size(), 18U);
  EXPECT_THAT(failures_of(run), Contains(HasSubstr("signal 9")));
  EXPECT_EQ(run.finish.outcome, Outcome::completed) << run.finish.error;
}

TEST_F(UserKernelRun, AnInstanceThatDoesNotCompileLaunchOrEndFailsAlone) {
  scratch.write("k.cu",
                "template <int T> __global__ void tuned(float* out, const float* in, int n) { "
                "static_assert(T != 3); }");
  Plan plan = plan_of({"tuned<{T}>"});
  plan.kernels[0].block = "T*32";
  plan.axes = {{"T", "1,2,3,4,7,32"}};
  plan.where = "T != 4";
  plan.launch_limit = std::chrono::seconds(1);
  const RunData run = run_to_end(backend, plan);
  EXPECT_EQ(run.finish.outcome, Outcome::completed) << run.finish.error;
  std::map<Size, std::vector<std::string>> by_instance;
  for (const Point& point : run.points) {
    if (point.timer == "synced")
      by_instance[size_in(point.at, "T")].push_back(point.reason    ? name_of(*point.reason)
                                                    : point.summary ? "ok"
                                                                    : point.note);
  }
  EXPECT_THAT(by_instance, SizeIs(5));
  EXPECT_THAT(by_instance[2], ElementsAre("ok", "ok", "ok"));
  EXPECT_THAT(by_instance[3], Each(HasSubstr("static assertion")));
  EXPECT_THAT(by_instance[7], ElementsAre("ok", "launch-overran", "not-launched"));
  EXPECT_THAT(by_instance[32], Each(HasSubstr("1024")));
  EXPECT_EQ(run.start.workloads.at(0).axes, (AxisRoles{{"T", Role::tuning}}));
  EXPECT_EQ(rank(run).featured().count_timed(), 2U);

  plan.axes.push_back({"U", "1"});
  EXPECT_THAT(run_to_end(backend, plan).finish.error, StartsWith("axis U:"));
}

TEST_F(UserKernelRun, AMacroTakesAnAxisAndOneBadNamedInstanceLeavesTheRest) {
  scratch.write("k.cu",
                "static_assert(SIDE < 9);\ntemplate <int T> __global__ void k(float* out, const "
                "float* in, int n) { static_assert(T != 3); }");
  const Printed printed = scratch.shell(
      "$cli sweep k.cu --kernel 'k<2>' --kernel 'k<3>' -D SIDE={SIDE} --axis SIDE=8,9 --sizes 4 "
      "--timers events --device cpu --csv - | cut -d, -f1,16 | tail -n +2; exit ${PIPESTATUS[0]}");
  EXPECT_EQ(printed.out, "k<2>,unsupported\nk<2>,failed\nk<3>,failed\nk<3>,failed\n")
      << printed.err;
  EXPECT_EQ(printed.status, 1);
}

TEST_F(UserKernelRun, StopEndsAKernelThatHangs) {
  Plan plan = plan_of({"hangs"});
  plan.launch_limit = std::chrono::hours(1);
  std::stop_source stop;
  RunData run;
  run_plan(backend, {plan}, stop.get_token(), [&](Record record) {
    if (const auto* const progress = std::get_if<Progress>(&record);
        progress && progress->done == 1 && progress->total == 3)
      stop.request_stop();
    run.apply(std::move(record));
  });
  EXPECT_EQ(run.finish.outcome, Outcome::stopped);
  EXPECT_EQ(point_of(run, 10, "synced").status, Status::ok);
}

TEST_F(UserKernelRun, TheCommandLineListsAFileAndSavesItsSettings) {
  EXPECT_THAT(scratch.shell("$cli list k.cu --device cpu").out,
              HasSubstr("slips(float* out, float const* in, int n)"));
  const Printed ambiguous = scratch.shell("$cli sweep k.cu --device cpu");
  EXPECT_EQ(ambiguous.status, 2);
  EXPECT_THAT(ambiguous.err, HasSubstr("copies; slips; crashes; hangs"));
  const Printed swept = scratch.shell(
      "$cli sweep k.cu --device cpu --kernel slips --reference copies --arg 2=2*n:zero --blocks "
      "32,64 --sizes 8 --json");
  EXPECT_EQ(swept.status, 0);
  EXPECT_THAT(swept.out, AllOf(HasSubstr("\"unsupported\""), HasSubstr("\"reference\": \"copies\""),
                               HasSubstr("in = 2*n:zero"), HasSubstr("\"block\": 64")));
  scratch.write("plans/k.cu", kPretendKernels);
  const Printed paired = scratch.shell(
      "cd plans; $cli sweep k.cu --reference ../k.cu --kernel copies --device cpu --csv -");
  EXPECT_THAT(paired.out, HasSubstr("copies #2,")) << paired.err;
  scratch.write(
      "plans/p.json",
      R"({"device": "cpu", "kernels": [{"file": "../k.cu", "name": "hangs", "sizes": 8}]})");
  EXPECT_THAT(scratch.shell("$cli run plans/p.json --csv -").out,
              HasSubstr("hangs,CPU queue,8,events,hot"));
}

}  // namespace
}  // namespace syncscope
