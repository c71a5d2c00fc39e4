// `syncscope-cli profile` from end to end, on programs that run on the simulated GPU.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "core/report/report.h"
#include "tests/audit/simulated_audit.h"
#include "tests/audit/wait_gains.h"
#include "tests/support/matchers.h"

#ifdef SYNCSCOPE_MOCK_CUDA

namespace syncscope::trace {
namespace {

class SimulatedProfile : public SimulatedAudit {
 protected:
  SimulatedProfile() { job = "profile"; }
};

TEST_F(SimulatedProfile, CostsAreTheGainsAndKernelsHaveTheirShapesLinesAndRanges) {
  const std::string program = command_for("waits.cu");
  const syncscope::Run run = audited(program, 0);
  expect_costs_near_gains(report, scratch.shell(program + " measure").out);

  const auto row = std::ranges::find(report.kernels, "2", &KernelTotals::grid);
  ASSERT_NE(row, report.kernels.end());
  const KernelTotals& bound = *row;
  EXPECT_EQ(std::tie(bound.name, bound.grid, bound.block, bound.range),
            std::tuple("spin", "2", "32", "bound"));
  EXPECT_EQ(bound.count, 10U);
  EXPECT_THAT(bound.location.text, testing::MatchesRegex("waits.cu:[0-9]+"));
  const Point& point = run.points.at(static_cast<std::size_t>(row - report.kernels.begin()));
  EXPECT_EQ(point.timer, "cupti");
  EXPECT_NEAR(point.summary.value_or(Summary{}).median.count(), 3000, 1);
  EXPECT_THAT(report.splits, SizeIs(1));
}

TEST_F(SimulatedProfile, AScriptsHiddenWaitHasItsLineAndItsCostInTheJson) {
  const std::string loop =
      "for _ in range(20):\n    y = x @ x\n    y.item()\n    torch.runtime.usleep(1000)\n";
  audited(script(loop), 0, "--json");
  const nlohmann::json wait = nlohmann::json::parse(printed.out).at("waits").at(0);
  EXPECT_EQ(wait.at("place"), "a.py:7");
  EXPECT_EQ(wait.at("count"), 20);
  EXPECT_NEAR(wait.at("cost_us").get<double>(), 19'000, 1000);
  EXPECT_THAT(report.kernels.at(0).location.text, StartsWith("a.py:6"));
}

TEST_F(SimulatedProfile, TwoProfilesCompareAndASweepGivesEachKernelACurve) {
  const std::string program = script("torch.cuda.launch('mine', int(sys.argv[1]))\nx.item()\n");
  audited(program + " 100", 0);
  scratch.shell("mv a.syncscope before.syncscope");
  audited(program + " 900", 0, "--csv a.csv");
  EXPECT_EQ(scratch.shell("$cli compare a.csv a.syncscope").status, 0);
  const Printed compared = scratch.shell("$cli compare before.syncscope a.syncscope");
  EXPECT_EQ(compared.status, 1);
  EXPECT_THAT(compared.out, testing::ContainsRegex("mine[^\n]*\\+800 µs"));

  const Chart curves =
      report_of(audited(program + " {n}", 0, "--axis n=100,400")).charts({}, {}).charts.at(1);
  const auto mine = std::ranges::find(curves.series, "mine", &Series::name);
  ASSERT_NE(mine, curves.series.end());
  EXPECT_THAT(mine->vertices, ElementsAre(Vertex{100, 100}, Vertex{400, 400}));
}

TEST_F(SimulatedProfile, AnOverloadIsComparedWithItselfWhenAnotherComes) {
  // The half one sorts first, and takes as long as the float one did.
  const std::string program = script(
      "for _ in range(20):\n"
      "    torch.cuda.launch('_Z5scalePf', int(sys.argv[1]))\n"
      "    if len(sys.argv) > 2: torch.cuda.launch('_Z5scaleP6__half', 100)\n"
      "x.item()\n");
  audited(program + " 100", 0);
  scratch.shell("mv a.syncscope before.syncscope");
  audited(program + " 100 half", 0);
  EXPECT_THAT(scratch.shell("$cli compare before.syncscope a.syncscope").out,
              testing::ContainsRegex("scale .__half.[^\n]*new"));
  audited(program + " 1000 half", 0);
  EXPECT_THAT(printed.out, AllOf(HasSubstr("scale [float]"), HasSubstr("scale [__half]")));
  const Printed compared = scratch.shell("$cli compare --csv - before.syncscope a.syncscope");
  EXPECT_EQ(compared.status, 1);
  EXPECT_THAT(compared.out, testing::ContainsRegex("scale.float[*].,[^\n]*slower"));
}

TEST_F(SimulatedProfile, AFasterProgramThatFailsDoesNotPass) {
  const std::string program = script(
      "torch.cuda.launch('mine', int(sys.argv[1]))\nx.item()\nassert sys.argv[1] == '900'\n");
  audited(program + " 900", 0);
  scratch.shell("mv a.syncscope before.syncscope");
  EXPECT_EQ(audited(program + " 100", 1).finish.outcome, Outcome::failed);
  EXPECT_EQ(scratch.shell("$cli compare before.syncscope a.syncscope").status, 1);
}

TEST_F(SimulatedProfile, APlanAsksForOneAndTakesNoneOfTheAuditsDemands) {
  const std::string plan = R"({"command": ["true"], "profile": true)";
  scratch.write("good.json", plan + "}");
  EXPECT_EQ(scratch.shell("$cli run good.json --save a.syncscope").status, 0);
  EXPECT_EQ(open_recording(scratch / "a.syncscope").runs.at(0).task(), Task::profile);
  scratch.write("bad.json", plan + R"(, "require_timers": true})");
  const Printed refused = scratch.shell("$cli run bad.json");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("require_timers"));
  scratch.write("bad.json", plan + R"(, "task": "sweep"})");
  EXPECT_THAT(scratch.shell("$cli run bad.json").err, HasSubstr("task"));
}

TEST_F(SimulatedProfile, ACrashKeepsWhatWasRecordedAndAProgramWithNoWorkIsToldSo) {
  audited(script("import os\nos.abort()\n"), 1);
  EXPECT_THAT(printed.opening(), HasSubstr("signal 6"));
  EXPECT_EQ(report.exit_status, 134);
  EXPECT_EQ(report.kernels.at(0).name, "gemm");

  audited("true", 0, "--csv out.csv");
  EXPECT_THAT(report.splits, IsEmpty());
  EXPECT_THAT(printed.out, HasSubstr("GPU"));
}

}  // namespace
}  // namespace syncscope::trace

#endif
