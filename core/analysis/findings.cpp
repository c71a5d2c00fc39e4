#include "core/analysis/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace syncscope {

std::vector<Finding> analyse(const Run& run) {
  std::vector<Finding> findings;
  add_explanation_findings(run, findings);
  // An experiment makes its mistakes on purpose, and explains them itself, as a profile does its
  // kernels.
  if (run.start.plan.task == Task::pitfalls || run.profiles_program()) return findings;
  const std::vector<CurveSet> sets = curve_sets(run);
  add_timer_findings(run, sets, findings);
  add_transfer_findings(run, sets, findings);
  for (const CurveSet& set : sets) add_shape_findings(run, set, findings);
  add_point_findings(run, findings);
  std::ranges::stable_sort(findings, std::greater{}, &Finding::severity);
  return merged(std::move(findings));
}

void add_late_explanation(Run& run, Explanation explanation) {
  std::vector<Finding> stale;
  add_explanation_findings(run, stale);
  std::erase_if(run.findings, [&](const Finding& finding) {
    return std::ranges::count(stale, finding.id, &Finding::id) > 0;
  });
  run.apply(std::move(explanation));
  std::vector<Finding> fresh;
  add_explanation_findings(run, fresh);
  std::ranges::move(merged(std::move(fresh)), std::back_inserter(run.findings));
}

std::vector<Finding> condition_findings(const Conditions& conditions) {
  std::vector<Finding> findings;
  if (conditions.launches_block) {
    findings.push_back(
        {"launch-blocking", Severity::warning, "Launches are blocking",
         "CUDA_LAUNCH_BLOCKING is set in the environment.",
         "Each launch then waits for its kernel. The naive timer looks right, every time includes "
         "that wait, and nothing can be gated.",
         "Unset it for timing. It is meant for finding which launch failed."});
  }
  if (!conditions.attached_tool.empty()) {
    findings.push_back(
        {"other-profiler", Severity::warning, "These times were taken under another profiler",
         fmt::format("This run was made under {}.", conditions.attached_tool),
         "Such a tool adds its own work to every launch. One that reads counters or checks memory "
         "also waits for each kernel, and may run it many times or at other clocks.",
         "Use this run for what that tool shows, and take the times from a run without it."});
  }
  if (conditions.other_processes > 0) {
    findings.push_back(
        {"shared-gpu", Severity::warning, "The GPU is shared",
         fmt::format("{} other process{} a context on this GPU.", conditions.other_processes,
                     conditions.other_processes == 1 ? " has" : "es have"),
         "The GPU takes turns between processes, and their turns fall inside your timings.",
         "See who they are with nvidia-smi, and measure when they are idle or on another GPU."});
  }
  if (conditions.drives_display) {
    findings.push_back(
        {"display-gpu", Severity::warning, "The GPU also draws a screen",
         "This GPU drives a display or has a kernel watchdog, so gates are kept short and the "
         "default launch limit is lower.",
         "Drawing, this window's included, takes turns with the kernels and lengthens some "
         "samples.",
         "Trust medians over means. For the cleanest figures use syncscope-cli from a text "
         "console, or another GPU."});
  }
  return findings;
}

}  // namespace syncscope
