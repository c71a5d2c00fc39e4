// What a report says where its parts could contradict or repeat each other.
#include "core/analysis/conclude.h"
#include "core/analysis/naive_gap.h"
#include "core/io/html_report.h"
#include "core/report/finding_text.h"
#include "core/report/report.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

int mentions_in(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(ReportWording, WithNoGpuBandwidthLeadsWithATestThatIsDrawn) {
  RunData run{.start = {.plan = {.task = Task::bandwidth}}, .finish = {Outcome::completed}};
  for (const char* name : {"host-latency", "d2d"})
    run.start.workloads.push_back({.name = name,
                                   .title = name,
                                   .family = kBandwidthFamily,
                                   .size_quantity = Quantity::bytes});
  run.points = {timed_point("host-latency", 8 * kMi, "naive", 1e-5, 0),
                timed_point("host-latency", 8 * kMi, "synced", 0.2, 0),
                timed_point("d2d", 8 * kMi, "naive", 4, 1),
                timed_point("d2d", 8 * kMi, "synced", 838.8608, 1)};
  const Report report = report_of(run);
  EXPECT_THAT(report.charts({.metric = Metric::bandwidth}, {}).charts.at(0).bars,
              ElementsAre(AllOf(Field(&Bar::row, "d2d"), Field(&Bar::label, "10 GB/s"))));
  EXPECT_THAT(report.headline, AllOf(StartsWith("d2d: 10 GB/s at 8 MiB."), HasSubstr("no GPU")));
  EXPECT_EQ(report.featured_point, &run.points.back());
  const std::vector<CurveSet> sets = curve_sets(run);
  EXPECT_EQ(widest_gap(sets).value_or(Gap{}).truth.point, &run.points.back());

  run.start.device.is_gpu = true;
  EXPECT_EQ(report_of(run).headline, "d2d: 10 GB/s at 8 MiB.");
}

TEST(ReportWording, AComparisonsHeadlineHasTheRatioOfItsBar) {
  for (const auto& [after, label] : {std::pair{85.0, "0.85×"}, {130.0, "1.30×"}}) {
    const Comparison comparison = compared(noisy_run(1, 100), noisy_run(1, after));
    const Report report = report_of(comparison);
    EXPECT_EQ(report.charts({}, {}).charts.at(0).bars.at(0).label, label);
    EXPECT_THAT(report.headline, HasSubstr(std::string("takes ") + label + " as long"));
  }
}

TEST(ReportWording, ARankingHasNoBaseline) {
  const std::string page =
      format_html_report({{candidates_run({{"slow", {30, 40}}, {"fast", {10, 20}}})}}, "", {});
  EXPECT_THAT(page, AllOf(HasSubstr("measured against slow"), Not(HasSubstr("baseline"))));
}

TEST(ReportWording, AComparisonWarnsOnceOfEachKindOfChange) {
  const auto launched = [](const char* grid, const char* block, const char* machine) {
    RunData run = candidates_run({{"a", {10}}, {"b", {10}}});
    run.start.device.name = run.start.machine.host = machine;
    for (WorkloadInfo& workload : run.start.workloads) {
      workload.choice = run.start.plan.kernels.size();
      run.start.plan.kernels.push_back({.name = workload.name, .grid = grid, .block = block});
    }
    return run;
  };
  const RunData before = launched("8", "128", "one");
  EXPECT_THAT(compared(before, before).warnings, IsEmpty());
  EXPECT_THAT(compared(before, launched("4", "256", "two")).warnings,
              ElementsAre("The machines differ: the device changed from one to two; the host "
                          "changed from one to two.",
                          "The launch configuration or the problem shape differs for a and b: the "
                          "block changed from 128 to 256; the grid changed from 8 to 4."));
}

TEST(ReportWording, AFindingIsToldApartByItsFileAndItsSubject) {
  Finding finding{.title = "A kernel takes another time on its own"};
  EXPECT_EQ(origin_of_finding(finding), "");
  finding.occurrence = Occurrence{{"train.cu:134", "/src/train.cu", 134}};
  finding.subject = "layer_norm";
  EXPECT_EQ(origin_of_finding(finding), "train.cu:134 · layer_norm");
  finding.title = "`layer_norm` is 1.2× faster alone";
  EXPECT_EQ(origin_of_finding(finding), "train.cu:134");
  finding.facts = {{.name = "gain", .text = "2 ms"}, {.name = "spent"}, {.name = "step"}};
  EXPECT_EQ(origin_of_finding(finding), "train.cu:134 · up to 2 ms a step");
}

TEST(ReportWording, AWebPageGivesEachRemedyOnceAndWrapsLongNames) {
  const std::string name(200, 'k');
  RunData run = candidates_run({{name, {10, 20}}, {"short", {30, 40}}});
  for (const std::string id : {"sync", "loader", "sync", "loader", "sync"})
    run.findings.push_back({.id = id,
                            .title = id,
                            .observation = "Seen.",
                            .cause = "Because.",
                            .remedy = "Fix the " + id + "."});
  const std::string page = format_html_report({{run}}, "", {});
  EXPECT_EQ(mentions_in(page, "Seen."), 5);
  EXPECT_EQ(mentions_in(page, "Fix the sync."), 1);
  EXPECT_EQ(mentions_in(page, "Fix the loader."), 1);
  EXPECT_THAT(page, AllOf(HasSubstr("<td class=\"long\">" + name), HasSubstr("<td>20 µs")));
}

TEST(ReportWording, WhatRoundingLeavesOfADifferenceIsZero) {
  EXPECT_EQ(format_duration(Duration{2.9e-11}, 2), "0 µs");
  EXPECT_EQ(format_duration(Duration{-2.9e-11}, 2), "0 µs");
  EXPECT_EQ(format_duration(Duration{2.9e-5}, 2), "0.029 ns");
}

}  // namespace
}  // namespace syncscope
