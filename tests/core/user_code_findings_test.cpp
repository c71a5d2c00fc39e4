#include <tuple>

#include "core/analysis/conclude.h"
#include "core/findings/check_kinds.h"
#include "core/findings/launch_kinds.h"
#include "core/findings/point_kinds.h"
#include "core/findings/user_call_kinds.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

/// A run of the built-in "add", the kernels "k" and "ref" and the callable "f".
class UserCodeFindings : public testing::Test {
 protected:
  UserCodeFindings() {
    run.start.plan.kernels = {{.source = {"a.cu"}, .name = "k"},
                              {.source = {"a.cu"}, .name = "ref"},
                              {.source = {"a.py"}, .name = "f"}};
    run.start.workloads = {{.name = "add", .title = "add"}};
    for (std::size_t i = 0; const KernelChoice& choice : run.start.plan.kernels) {
      run.start.workloads.push_back(
          {.name = choice.name, .title = choice.name, .family = kUserCodeFamily, .choice = i++});
    }
  }

  Point& add_point(const std::string& workload, Size size, Status status = Status::ok) {
    Point& point = run.points.emplace_back(timed_point(workload, size, "events", 5));
    point.status = status;
    if (status != Status::ok) point.summary.reset();
    return point;
  }

  TrialResult& add_trial(const std::string& workload, Size size) {
    return run.trial_results.emplace_back(TrialResult{{workload, at_size(size)}});
  }

  std::vector<Finding> of_kind(const FindingKind& kind) const {
    std::vector<Finding> findings = derived_findings(run);
    std::erase_if(findings, [&](const Finding& finding) { return !finding.is(kind); });
    return findings;
  }

  RunData run;
};

TEST_F(UserCodeFindings, AFailureGetsTheCausesOfWhoseCodeRan) {
  add_point("k", 8, Status::failed);
  add_point("ref", 8, Status::failed);
  EXPECT_THAT(of_kind(kLaunchFailed), IsEmpty());
  add_point("add", 8, Status::failed);
  add_point("f", 8, Status::timeout);
  EXPECT_EQ(of_kind(kUserKernelFailed).at(0).number("points"), 2);
  EXPECT_EQ(of_kind(kLaunchFailed).at(0).number("points"), 1);
  EXPECT_THAT(of_kind(kCallableTimedOut), SizeIs(1));
  EXPECT_THAT(of_kind(kCallableFailed), IsEmpty());
}

TEST_F(UserCodeFindings, AWrongResultComesFirstWhoeverComputedIt) {
  for (const auto& [workload, kind] : {std::pair{"add", &kOutputsDiffer},
                                       {"k", &kUserKernelOutputsDiffer},
                                       {"f", &kCallableOutputsDiffer}}) {
    run.points.clear();
    add_point("ref", 8, Status::failed);
    add_point(workload, 8, Status::wrong_result);
    const Finding first = derived_findings(run).at(0);
    EXPECT_TRUE(first.is(*kind) && first.comes_first) << workload;
  }
}

TEST_F(UserCodeFindings, AMatchIsClaimedOnlyIfEveryTimedCaseWasChecked) {
  run.start.plan.kernels[0].reference = "ref";
  for (const Size size : {8U, 16U}) {
    add_point("k", size);
    EXPECT_THAT(of_kind(kOutputsMatch), IsEmpty()) << size;
    run.apply(OutputCheck{
        {"k", at_size(size)}, "ref", {{Aspect::new_values}}, 1e-7 * static_cast<double>(size)});
  }
  EXPECT_EQ(of_kind(kOutputsMatch).at(0).number("sizes"), 2);
  EXPECT_EQ(of_kind(kOutputsMatch).at(0).number("error"), 1e-7 * 16);
  EXPECT_FALSE(run.has_failure());
  run.apply(
      OutputCheck{{"k", at_size(8)}, "ref", {{Aspect::inputs_kept, StepResult::failed, "x"}}});
  EXPECT_THAT(of_kind(kOutputsMatch), IsEmpty());
  EXPECT_THAT(of_kind(kInputsChanged), SizeIs(1));
  EXPECT_TRUE(run.has_failure());
}

TEST_F(UserCodeFindings, WhatIsSeenInSeveralCasesIsCountedAndOnlyLikeCausesAreJoined) {
  for (const Size size : {8U, 16U, 32U}) add_trial("k", size).waits = true;
  add_trial("f", 8).waits = true;
  EXPECT_EQ(of_kind(kFunctionSynchronises).at(0).number("others"), 2);
  EXPECT_FALSE(of_kind(kCallableSynchronises).at(0).fact("others"));
  add_trial("ref", 8).waits = true;
  EXPECT_THAT(of_kind(kFunctionSynchronises).at(0).parts, SizeIs(2));
  EXPECT_THAT(of_kind(kCallableSynchronises).at(0).parts, IsEmpty());
}

TEST_F(UserCodeFindings, JoinedDoubtsKeepEachOnesCommand) {
  for (const std::string name : {"k", "ref"}) {
    TrialResult& seen = add_trial(name, 8);
    seen.doubt = "Too few.";
    seen.command = "--call run_" + name;
  }
  EXPECT_THAT(of_kind(kLaunchInDoubt).at(0).remedy,
              AllOf(HasSubstr("--call run_k"), HasSubstr("--call run_ref")));
}

TEST_F(UserCodeFindings, ARunWhosePlanLacksItsKernelsHasOnlyTheGeneralFindings) {
  add_trial("f", 8).waits = true;
  add_point("f", 8, Status::failed);
  run.start.plan.kernels.resize(1);
  EXPECT_THAT(of_kind(kLaunchFailed), SizeIs(1));
  EXPECT_THAT(of_kind(kCallableSynchronises), IsEmpty());
}

TEST_F(UserCodeFindings, TheBestBlockIsJudgedAtTheLargestSize) {
  for (const auto& [size, block, time] : {std::tuple{8U, 32, 1.0},
                                          {8U, 64, 2.0},
                                          {99U, 32, 30.0},
                                          {99U, 64, 10.0},
                                          {99U, 128, 10.05}}) {
    run.points.push_back(timed_point("k", size, "events", time));
    run.points.back().at["block"] = block;
  }
  const Finding finding = of_kind(kFastestBlockSize).at(0);
  EXPECT_EQ(finding.number("best"), 64);
  EXPECT_EQ(finding.number("worst_time"), 30);
  ASSERT_TRUE(finding.fact("as_fast"));
  EXPECT_EQ(finding.fact("as_fast")->text, "128");
}

}  // namespace
}  // namespace syncscope
