#include "core/sources/cuda_file/result_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "core/analysis/curves.h"
#include "core/analysis/findings.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr std::array<FailureText, 3> kOwnFailureTexts{{
    {Status::failed, "Your kernel failed",
     "Either the kernel has a fault, or it needs another launch or longer buffers than it got.",
     "Check the launch that was used. If that is right, compute-sanitizer finds the line."},
    {Status::wrong_result, "The outputs differ",
     "On the same inputs, the kernel and its reference wrote values further apart than the "
     "tolerance. A wrong answer has no time.",
     "Fix the kernel, or raise the tolerance if the difference is only rounding."},
    {Status::timeout, "Your kernel ran too long",
     "A launch cannot be interrupted, so its process was ended. Larger sizes were not launched.",
     "End the range sooner or raise the launch limit, or look for a loop that never ends."},
}};

void reword_failures(const Run& run, std::vector<Finding>& findings) {
  for (const FailureText& text : kOwnFailureTexts) {
    const auto point = std::ranges::find(run.points, text.status, &Point::status);
    const auto finding = std::ranges::find(findings, name_of(text.status), &Finding::id);
    if (point == run.points.end() || finding == findings.end() ||
        run.workload(point->workload).family != kOwnFamily)
      continue;
    finding->title = text.title;
    finding->cause = text.cause;
    finding->remedy = text.remedy;
  }
}

void add_best_block(const WorkloadInfo& workload, const std::vector<CurveSet>& sets,
                    std::vector<Finding>& findings) {
  std::map<Size, std::vector<Reading>> by_size;
  for (const CurveSet& set : sets) {
    if (set.workload.name != workload.name || !set.parameters.contains("block") || !set.truest())
      continue;
    for (const Reading& reading : set.truest()->readings) by_size[reading.size].push_back(reading);
  }
  std::erase_if(by_size, [](const auto& entry) { return entry.second.size() < 2; });
  if (by_size.empty()) return;
  auto& [size, readings] = *by_size.rbegin();
  std::ranges::stable_sort(readings, {}, &Reading::time);
  const auto block_of = [](const Reading& reading) {
    return fmt::format("{}", reading.point->parameters.at("block"));
  };
  const Reading& best = readings.front();
  std::vector<std::string> as_good;
  for (const Reading& reading : std::span(readings).subspan(1)) {
    if (!clearly_above(reading.interval, best.interval, 1.01)) as_good.push_back(block_of(reading));
  }
  findings.push_back(
      {"best-block", Severity::note,
       fmt::format("Blocks of {} are fastest for {}", block_of(best), workload.title),
       fmt::format("At {} they take {}, and blocks of {}, the slowest, take {}.{}",
                   format_size(workload, size), format_duration(best.time),
                   block_of(readings.back()), format_duration(readings.back().time),
                   as_good.empty() ? "" : " Within 1% or the noise: " + format_list(as_good) + "."),
       "Small blocks cost more to schedule, and large ones fill a multiprocessor less evenly.",
       "Choose it at the size and on the GPU that your program uses."});
}

void add_match(const Run& run, const WorkloadInfo& workload, const std::string& reference,
               std::vector<Finding>& findings) {
  std::set<Size> sizes;
  for (const Point& point : run.points) {
    if (point.workload != workload.name) continue;
    if (is_failure(point.status)) return;
    if (point.status == Status::ok) sizes.insert(point.size);
  }
  if (sizes.empty()) return;
  findings.push_back(
      {"outputs-match", Severity::note, fmt::format("{} matches {}", workload.title, reference),
       fmt::format("Their outputs agree at {}.", format_plural(sizes.size(), "size")),
       "Each ran once on the same inputs before it was timed.",
       "Include a size that is no multiple of the block, where variants often slip."});
}

}  // namespace

void add_own_findings(const Run& run, std::vector<Finding>& findings) {
  const std::vector<KernelChoice>& choices = run.start.plan.kernels;
  if (choices.empty()) return;
  reword_failures(run, findings);
  const std::vector<CurveSet> sets = curve_sets(run);
  auto choice = choices.begin();
  for (const WorkloadInfo& workload : run.start.workloads) {
    if (workload.family != kOwnFamily || choice == choices.end()) continue;
    add_best_block(workload, sets, findings);
    if (!choice->reference.empty()) add_match(run, workload, choice->reference, findings);
    ++choice;
  }
}

}  // namespace syncscope
