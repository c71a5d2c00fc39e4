#include "core/report/edit_verdict.h"

#include "core/report/edit_charts.h"
#include "core/report/source_marks.h"
#include "core/statistics/statistics.h"
#include "tests/support/matchers.h"
#include "tests/support/runs.h"

namespace syncscope {
namespace {

/// Made-up runs of a user's kernels.
struct EditedRun {
  /// Its samples scatter evenly by that share either way.
  EditedRun& with(const std::string& name, Coordinates at, double time, double scatter = 0.002) {
    if (std::ranges::count(run.start.workloads, name, &WorkloadInfo::name) == 0) {
      run.start.workloads.push_back({.name = name,
                                     .title = name,
                                     .size_unit = "size",
                                     .axes = {{"TILE", Role::tuning}},
                                     .choice = run.start.plan.kernels.size()});
      run.start.plan.kernels.push_back({.source = {"a.cu"}, .name = name});
    }
    Point& point = run.points.emplace_back(Point{{name, std::move(at)}, "calibrated"});
    for (int i = -10; i <= 10; ++i) point.samples.emplace_back(time * (1 + scatter * i / 10));
    point.summary = summarize(point.samples);
    return *this;
  }

  RunData run;
};

RunData edit_taking(double time, double scatter = 0.002) {
  return EditedRun().with("k", at_size(64), time, scatter).run;
}

std::string said_of_edit(const RunData& before, const RunData& after) {
  return judge_edit(&before, after, "the last save").sentence;
}

TEST(EditVerdicts, AChangeIsGivenAsAFactorInItsDirection) {
  EXPECT_EQ(said_of_edit(edit_taking(100), edit_taking(130)),
            "1.3× slower than the last save: 130 µs against 100 µs at size 64. The outputs were "
            "not checked, since there is no reference.");
  EXPECT_THAT(said_of_edit(edit_taking(130), edit_taking(100)), StartsWith("1.3× faster than"));
}

TEST(EditVerdicts, TheSameSpeedNeedsEvidence) {
  EXPECT_THAT(said_of_edit(edit_taking(100), edit_taking(101)), StartsWith("The same speed"));
  EXPECT_THAT(said_of_edit(edit_taking(100, 0.5), edit_taking(101, 0.5)),
              StartsWith("It is not clear"));
  EXPECT_THAT(said_of_edit(EditedRun().with("k", at_size(8), 100).run, edit_taking(100)),
              StartsWith("There is no earlier time"));
}

TEST(EditVerdicts, TheLargestChangeLeadsAndItsOppositeFollows) {
  EditedRun before;
  EditedRun after;
  for (const Size size : {8, 64}) {
    before.with("untouched", at_size(size), 5000).with("k", at_size(size), size == 8 ? 20 : 100);
    after.with("untouched", at_size(size), 5000).with("k", at_size(size), size == 8 ? 10 : 130);
  }
  const EditVerdict verdict = judge_edit(&before.run, after.run, "the last save");
  EXPECT_THAT(verdict.sentence,
              AllOf(StartsWith("k is 1.3× slower"), HasSubstr("But k is 2× faster at size 8.")));
  const std::vector<Chart> charts =
      edit_charts(before.run, after.run, verdict, "Save 1", "Save 2").charts;
  EXPECT_THAT(charts.at(0).series,
              ElementsAre(Field(&Series::name, "Save 1"), Field(&Series::name, "Save 2")));
  EXPECT_THAT(charts.at(1).bars, SizeIs(4));
}

TEST(EditVerdicts, AChangeAtOneSizeDoesNotSpeakForTheLongest) {
  const auto sweep = [](double first) {
    return EditedRun().with("k", at_size(8), first).with("k", at_size(64), 900).run;
  };
  const RunData before = sweep(20);
  const EditVerdict verdict = judge_edit(&before, sweep(40), "the last save");
  EXPECT_THAT(verdict.sentence, HasSubstr("at size 8. It is unchanged at size 64."));
  EXPECT_EQ(verdict.label, "2× slower at 8");
}

TEST(EditVerdicts, TunedKernelsAreComparedByTheirBestConfigurations) {
  const auto tuned = [](double first, double second) {
    return EditedRun()
        .with("k", {{"n", 64}, {"TILE", 1}}, first)
        .with("k", {{"n", 64}, {"TILE", 2}}, second)
        .run;
  };
  EXPECT_THAT(said_of_edit(tuned(100, 200), tuned(900, 50)), StartsWith("2× faster"));
}

TEST(EditVerdicts, OutputsMatchOnlyWithACheckThatPassed) {
  RunData right = edit_taking(100);
  right.start.plan.kernels[0].reference = "cublas";
  EXPECT_THAT(said_of_edit(right, right), HasSubstr("The outputs were not checked."));
  right.checks = {{{"k", at_size(64)}, "cublas", {{Aspect::timed_calls}}}};
  EXPECT_THAT(said_of_edit(right, right), HasSubstr("The outputs still match cublas."));
  RunData wrong = right;
  wrong.checks[0].steps.push_back({Aspect::odd_size, StepResult::failed});
  EXPECT_THAT(said_of_edit(right, wrong), StartsWith("The outputs now differ from cublas."));
  EXPECT_THAT(said_of_edit(wrong, right), HasSubstr("The outputs now match cublas."));
}

TEST(EditVerdicts, AFailureComesBeforeAnyGain) {
  RunData after = edit_taking(10);
  after.points.push_back({{"k", at_size(128)}, "calibrated", Status::failed, "illegal address"});
  const RunData before = edit_taking(100);
  const EditVerdict verdict = judge_edit(&before, after, "the last save");
  EXPECT_THAT(verdict.sentence, StartsWith("k fails at size 128: illegal address."));
  EXPECT_EQ(verdict.tone, Tone::bad);
}

TEST(EditVerdicts, ACompilersFirstErrorIsTheHeadline) {
  EXPECT_EQ(error_headline("a.cu does not compile:\n/x/a.cu:3: error: one\n/x/a.cu:9: error: two"),
            "a.cu:3: error: one (and 1 more error)");
  EXPECT_EQ(error_headline("no such kernel\nmore"), "no such kernel");
}

}  // namespace
}  // namespace syncscope
