// A stretch of a profile, its tree, and what a focus selects.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/model/kernel_names.h"
#include "core/profile/part_of_run.h"
#include "core/profile/selected_run.h"
#include "core/report/focus_details.h"
#include "core/report/profile_charts.h"
#include "core/report/profile_tables.h"
#include "core/report/step_comparison.h"
#include "tests/audit/marked_steps.h"
#include "tests/audit/scripted_runs.h"
#include "tests/audit/trace_text.h"

namespace syncscope::trace {
namespace {

const ProgramLoop& main_loop_of(const syncscope::Run& run) {
  return last_profile(run)->loops.front();
}

std::vector<std::string> names_under(const ProfileNode& node) {
  std::vector<std::string> names;
  names.reserve(node.children.size());
  for (const ProfileNode& child : node.children) names.push_back(child.name);
  return names;
}

Trace recorded_steps(const std::string& mode) {
  return parse_trace_text(
      read_text_file(kAuditTests / "traces" / ("steps.py." + mode + ".txt.gz")));
}

class SelectedSteps : public testing::Test {
 protected:
  syncscope::Run steps(std::size_t from, std::size_t to) const {
    return selected_run(run, index, stretch_of_steps(index, {from, to}));
  }

  const syncscope::Run run = profiled_run({{training_loop(40).process}});
  const TimelineIndex index{run.timelines.at(0)};
};

TEST_F(SelectedSteps, AStepHasItsOwnFiguresTablesAndFindings) {
  const syncscope::Run slow = steps(20, 21);
  EXPECT_THAT(report_of(slow).headline,
              AllOf(StartsWith("Step 20 takes 51.5 ms"), HasSubstr("main.cu:40")));
  EXPECT_NEAR(slow.findings.at(0).number("gain").value_or(0), 50'000, 300);
  EXPECT_EQ(main_loop_of(slow).mean_busy, Duration{1000});
  EXPECT_THAT(last_profile(slow)->loops[0].idle.at(0).location.text, "main.cu:40");

  const syncscope::Run usual = steps(5, 15);
  EXPECT_THAT(report_of(usual).headline,
              AllOf(StartsWith("In steps 5 to 14, a step takes 1.5"), HasSubstr("main.cu:30"),
                    Not(HasSubstr("main.cu:40"))));
  EXPECT_NEAR(usual.findings.at(0).number("gain").value_or(0),
              run.findings.at(0).number("gain").value_or(-1), 5);
  EXPECT_THAT(report_of(usual).table(kKernelsSection).rows.at(0),
              testing::IsSupersetOf({Cell("mix"), Cell("120"), Cell("4.8 ms")}));
}

TEST_F(SelectedSteps, ARangeCutsTheWorkAtItsEnds) {
  const Time end = index.steps()[5].time.to;
  const syncscope::Run part = selected_run(
      run, index, {{end - std::chrono::microseconds(50), end + std::chrono::microseconds(150)}});
  EXPECT_THAT(report_of(part).headline,
              AllOf(StartsWith("In the 200 µs from"), HasSubstr("idle for 75%")));
  EXPECT_THAT(part.audit.value_or(AuditReport{}).kernels,
              ElementsAre(AllOf(Field(&KernelTotals::name, "head"),
                                Field(&KernelTotals::total, Duration{50}))));
  EXPECT_LE(part.findings.at(0).number("gain").value_or(1e9), 150)
      << "no more than the range's idle time";

  const syncscope::Run outside = selected_run(run, index, {{Time{-20}, Time{-10}}});
  EXPECT_THAT(outside.findings, IsEmpty());
}

TEST_F(SelectedSteps, TheCommandLineChoosesByNumbersOrSecondsAndNamesWhatIsMissing) {
  EXPECT_EQ(report_of(part_of_run(run, {.steps = "20:21"})).headline,
            report_of(steps(20, 21)).headline);
  EXPECT_EQ(main_loop_of(part_of_run(run, {.steps = "35:"})).count, 5U);
  EXPECT_EQ(main_loop_of(part_of_run(run, {.delay = 1.01, .duration = 0.002})).mean,
            Duration{2000});
  EXPECT_THAT(refusal_of([&] { part_of_run(run, {.steps = "40:"}); }), HasSubstr("steps 0 to 39"));
  EXPECT_THAT(refusal_of([&] { part_of_run(run, {.delay = 9}); }), HasSubstr("lasts from"));
  EXPECT_THAT(refusal_of([&] { part_of_run({}, {.steps = "1:2"}); }), HasSubstr("whole timeline"));
}

TEST(SelectedGains, ALongStretchIsSampledAndStillFindsOneStall) {
  const syncscope::Run run = profiled_run({{training_loop(4000, 200, 160).process}});
  const TimelineIndex index(run.timelines.at(0));
  const syncscope::Run part = selected_run(run, index, stretch_of_steps(index, {1, 4000}));
  const AuditReport report = part.audit.value_or(AuditReport{});
  EXPECT_THAT(report.notes, ElementsAre(HasSubstr("simulated on a sample")));
  EXPECT_EQ(report.kernels.at(0).count, 12 * 3999U);
  EXPECT_NEAR(part.findings.at(0).number("gain").value_or(0), 160, 8);
  EXPECT_THAT(main_loop_of(part).idle,
              Contains(Field(&IdleCause::location, Field(&Location::line, 40))));
  EXPECT_THAT(selected_run(run, index, stretch_of_steps(index, {1, 50}))
                  .audit.value_or(AuditReport{})
                  .notes,
              IsEmpty());
}

TEST(SelectedGains, TheSteadyStepsOfARealTraceGiveWhatItsProfileDoes) {
  for (const char* mode : {"loader", "python"}) {
    const syncscope::Run run = profiled_run(recorded_steps(mode));
    const TimelineIndex index(run.timelines.at(0));
    const ProgramLoop& loop = main_loop_of(run);
    const std::size_t last = index.steps().size();
    const syncscope::Run part =
        selected_run(run, index, stretch_of_steps(index, {last - loop.count, last}));
    EXPECT_NEAR(main_loop_of(part).mean_busy.count(), loop.mean_busy.count(),
                0.02 * loop.mean_busy.count())
        << mode;
    expect_first_finding(part.findings, run.findings.at(0).id, line_marked("steps.py", mode));
    const double gain = run.findings[0].number("gain").value_or(0);
    EXPECT_NEAR(part.findings.at(0).number("gain").value_or(0), gain, 0.1 * gain) << mode;
  }
}

TEST_F(SelectedSteps, EachGroupingAddsUpToTheStep) {
  const ProgramLoop& loop = main_loop_of(run);
  for (const auto grouping : std::initializer_list<std::optional<TotalsBy>>{{},
                                                                            TotalsBy::range,
                                                                            TotalsBy::module,
                                                                            TotalsBy::operation,
                                                                            TotalsBy::line,
                                                                            TotalsBy::kernel})
    EXPECT_NEAR(
        profile_tree({last_profile(run)}, {.grouping = grouping, .has_idle = true}).time.count(),
        loop.mean.count(), 0.01);
  EXPECT_THAT(names_under(profile_tree({last_profile(run)},
                                       {.grouping = TotalsBy::range, .has_idle = true})),
              ElementsAre("forward", "GPU idle", "(no range)"));
}

TEST(ProfileTree, OthersHasItsPathsInOrderForASelectionToSearch) {
  ProgramProfile profile;
  for (const double time : {1.0, 2.0, 3.0, 1000.0})
    profile.paths.push_back(
        {.name = fmt::format("k{}", time), .step_times = {Duration{time}}, .step_counts = {1}});
  const ProfileNode others = profile_tree({&profile}, {.is_compact = true}).children.at(1);
  EXPECT_EQ(others.name, kOtherNodes);
  EXPECT_THAT(others.paths, ElementsAre(0, 1, 2));
}

TEST(ProfileTree, ModulesNestAndTheirLayersMergeOrNot) {
  const syncscope::Run run = profiled_run(recorded_steps("plain"));
  const ProfileNode merged = profile_tree({last_profile(run)}, {.grouping = TotalsBy::module});
  EXPECT_EQ(merged.children.at(0).name, "*");
  EXPECT_THAT(names_under(merged.children[0]), testing::IsSupersetOf({"up", "down"}));
  EXPECT_THAT(names_under(profile_tree({last_profile(run)},
                                       {.grouping = TotalsBy::module, .merges_layers = false})),
              testing::IsSupersetOf({"0", "1"}));
  const std::vector<std::string> labels =
      kernel_row_labels(run.audit.value_or(AuditReport{}).kernels);
  EXPECT_EQ(std::set(labels.begin(), labels.end()).size(), labels.size());
}

TEST(KernelTitles, AnOperatorAndATypeStandForATemplateThatServesMany) {
  const std::string mul =
      "void at::native::elementwise_kernel<128, 4, "
      "at::native::gpu_kernel_impl_nocast<at::native::BinaryFunctor<c10::BFloat16, c10::BFloat16, "
      "c10::BFloat16, at::native::MulFunctor<float>>>>(int)";
  EXPECT_EQ(kernel_title(telling_name(mul), mul, "aten::mul", true), "mul · bf16");
  EXPECT_EQ(kernel_title(telling_name(mul), mul, "aten::mul", false), "mul · elementwise_kernel");
  EXPECT_EQ(kernel_title("nvjet_tst_128x256", "nvjet_tst_128x256", "aten::mm", true),
            "mm · nvjet_tst_128x256");
  EXPECT_EQ(kernel_title("scale<float>", "void scale<float>(float*)", "", false), "scale<float>");
}

TEST_F(SelectedSteps, AKernelALineASpanAndANodeSelectEachOther) {
  const FocusMaker maker(run, run, &index);
  const ProfileSteps all{last_profile(run)};
  const ProfileNode root = profile_tree(all, {.grouping = TotalsBy::kernel, .has_idle = true});
  const KernelTotals mix = run.audit.value_or(AuditReport{}).kernels.at(0);
  const Focus kernel = maker.on_kernel(mix);
  EXPECT_EQ(kernel.spans.size(), 40 * 12U);
  EXPECT_EQ(root.children.at(branch_to(root, all, kernel).at(0)).name, "mix");
  EXPECT_EQ(maker.on_line(mix.location).paths, kernel.paths);
  const Focus span = maker.on_span(instances_of(index, kernel, {}).at(3));
  EXPECT_EQ(std::tuple(span.kernel, span.location.text),
            std::tuple(std::optional(mix), "main.cu:12"));
  EXPECT_THAT(describe_focus(run, &index, span).times,
              Contains(testing::Pair("GPU time", StartsWith("480 µs, 31.9%"))));

  const Focus host = maker.on_host_at(main_loop_of(run).idle.at(0).location);
  EXPECT_FALSE(host.kernel);
  EXPECT_EQ(root.children.at(branch_to(root, all, host).at(0)).name, "GPU idle");
  EXPECT_THAT(branch_to(root, all, maker.on_line({"main.cu:99", "/home/user/main.cu", 99})),
              IsEmpty());
}

TEST_F(SelectedSteps, TwoProfilesAreComparedByTheStepAndThenAsOneTree) {
  const auto compared_with = [&](const syncscope::Run& after,
                                 const std::function<void(const StepComparison&)>& check) {
    const Comparison comparison = compare({&run, 1}, {&after, 1});
    check(compare_steps(run, after, comparison)
              .value_or(StepComparison{{last_profile(run)}, {last_profile(after)}}));
  };
  compared_with(
      profiled_run({{training_loop(40, 900, 300).process}}), [](const StepComparison& steps) {
        EXPECT_THAT(steps.report.headline, AllOf(StartsWith("A step is slower"),
                                                 HasSubstr("head at main.cu:13: +700 µs")));
        const ProfileNode root = profile_tree(
            steps.candidate,
            {.grouping = TotalsBy::kernel, .has_idle = true, .baseline = steps.baseline});
        EXPECT_THAT(names_under(root),
                    ElementsAre("head", "GPU idle", testing::_, testing::_, testing::_));
        EXPECT_NEAR(root.children.at(0).change().count(), 700, 0.1);
        EXPECT_NEAR(root.children.at(1).change().count(), -200, 0.1);
      });
  compared_with(run, [](const StepComparison& steps) {
    EXPECT_THAT(steps.report.headline, StartsWith("A step takes the same time"));
  });
}

}  // namespace
}  // namespace syncscope::trace
