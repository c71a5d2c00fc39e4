#include "core/profile/replay_analysis.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/findings/make_finding.h"
#include "core/findings/replay_kinds.h"
#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/model/symbols.h"
#include "core/profile/replay_difference.h"
#include "core/statistics/coverage.h"
#include "core/trace/pauses.h"

namespace syncscope::trace {
namespace {

constexpr std::size_t kMostDifferenceFindings = 5;

void add_overlap(ReplayEvidence& evidence, const ProcessTrace& process, const Work& launch) {
  std::vector<Work> beside;
  for (const Work& work : process.work) {
    if (&work == &launch || work.device != launch.device || work.end <= launch.start ||
        work.start >= launch.end)
      continue;
    beside.push_back({.start = std::max(work.start, launch.start),
                      .end = std::min(work.end, launch.end),
                      .name = work.name});
  }
  if (beside.empty()) return;
  std::ranges::sort(beside, {}, &Work::start);
  Coverage<Time> covered;
  for (const Work& work : beside) covered.add(work.start, work.end);
  evidence.overlapped = covered.length();
  const auto length = [](const Work& work) { return work.end - work.start; };
  evidence.beside = short_name(process.names[std::ranges::max(beside, {}, length).name]);
}

/// None unless the samples on both sides are near and agree, since a clock can change in between.
std::optional<double> clock_at(const ClockLog& clocks, const std::string& gpu, Time time) {
  constexpr Time kNear = std::chrono::milliseconds(200);
  if (!clocks.contains(gpu)) return {};
  const std::map<Time, double>& samples = clocks.at(gpu);
  const auto after = samples.lower_bound(time);
  if (after == samples.begin() || after == samples.end()) return {};
  const auto before = std::prev(after);
  if (after->first - before->first > kNear ||
      std::abs(after->second - before->second) > 0.02 * after->second)
    return {};
  return after->second;
}

std::string name_with_shape(const KernelTotals& kernel) {
  return fmt::format("{} ({} block{} of {})", kernel.name, kernel.grid,
                     kernel.grid == "1" ? "" : "s", kernel.block);
}

JudgedReplay judged_replay(const KernelTotals& kernel, const ReplayResult& reply,
                           const ClockLog& clocks) {
  const TakenCapture& capture = *reply.chosen.capture;
  const Work& launch = *reply.chosen.in_program;
  const Point& hot = reply.points.at(0);
  ReplayEvidence evidence{.in_program = launch.end - launch.start,
                          .hot = hot.summary.value_or(Summary{}),
                          .cold = reply.points.at(1).summary.value_or(Summary{}),
                          .traced = reply.traced,
                          .program_mhz = clock_at(clocks, capture.launch.gpu,
                                                  by_the_clock(*capture.process, launch.start)),
                          .replay_mhz = hot.sensors.value_or(Sensors{}).sm_mhz,
                          .is_gpu_shared = reply.is_gpu_shared,
                          .name = abridged(kernel.name),
                          .kernel = name_with_shape(kernel)};
  add_overlap(evidence, *capture.process, launch);
  JudgedReplay replay = judge_replay(evidence);
  replay.launch = capture.launch.launch;
  return replay;
}

void add_skipped_findings(Analysis& analysis) {
  const std::vector<KernelTotals>& kernels = analysis.report.kernels;
  std::map<std::string, std::vector<std::string>> skipped;
  for (const KernelTotals& kernel : kernels) {
    if (!kernel.replay || kernel.replay->difference) continue;
    const bool is_timed_otherwise = std::ranges::any_of(kernels, [&](const KernelTotals& other) {
      return other.full_name == kernel.full_name && other.replay && other.replay->difference;
    });
    const std::string name = is_timed_otherwise ? name_with_shape(kernel) : kernel.name;
    std::vector<std::string>& names = skipped[kernel.replay->reason];
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  for (const auto& [reason, names] : skipped) {
    analysis.findings.push_back(
        make_finding(kReplaySkipped, "kernels"_is(format_list(names)), "reason"_is(reason)));
    analysis.findings.back().subject = names.front();
  }
}

}  // namespace

void add_replays(Analysis& analysis, const std::vector<ReplayResult>& results,
                 const ClockLog& clocks) {
  std::size_t differing = 0;
  for (const ReplayResult& result : results) {
    KernelTotals& kernel = analysis.report.kernels.at(result.chosen.row);
    if (!result.chosen.refusal.empty()) {
      kernel.replay = Replay{.reason = result.chosen.refusal};
      analysis.points.push_back({{kernel.full_name, kernel.shape()},
                                 "calibrated",
                                 Status::unsupported,
                                 "not replayed: " + result.chosen.refusal});
      continue;
    }
    const JudgedReplay replay = judged_replay(kernel, result, clocks);
    kernel.replay = static_cast<const Replay&>(replay);
    if (replay.finding && differing++ < kMostDifferenceFindings) {
      Finding& finding = analysis.findings.emplace_back(*replay.finding);
      finding.subject = kernel.name;
      if (!kernel.location.text.empty())
        finding.occurrence = Occurrence{kernel.location, kernel.count};
    }
    if (const std::optional<Explanation>& explanation = result.explanation)
      static_cast<Case&>(analysis.explanations.emplace_back(*explanation)) = {kernel.full_name,
                                                                              kernel.shape()};
    for (Point point : result.points) {
      point.workload = kernel.full_name;
      point.at = kernel.shape();
      point.note = join({fmt::format("launch {}, replayed", replay.launch), point.note}, "; ");
      analysis.points.push_back(std::move(point));
    }
  }
  add_skipped_findings(analysis);
}

}  // namespace syncscope::trace
