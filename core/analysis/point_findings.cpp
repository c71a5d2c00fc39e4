#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/analysis/findings.h"
#include "core/analysis/user_code/user_code_findings.h"
#include "core/findings/make_finding.h"
#include "core/findings/point_kinds.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

using FailureKind = KindWith<"points", "workload", "case", "note">;

/// The likely causes of a status depend on whose code ran.
struct FailureKinds {
  Status status;
  FailureKind built_in;
  FailureKind kernel;
  FailureKind callable;

  const FailureKind& of(const KernelChoice* choice) const {
    if (!choice) return built_in;
    static constexpr FailureKind kCaptured = kCapturedLaunchFailed;
    if (status == Status::failed && uses_capture(*choice)) return kCaptured;
    return is_python(*choice) ? callable : kernel;
  }
};

constexpr std::array<FailureKinds, 4> kFailureKinds{{
    {Status::wrong_result, kOutputsDiffer, kUserKernelOutputsDiffer, kCallableOutputsDiffer},
    {Status::failed, kLaunchFailed, kUserKernelFailed, kCallableFailed},
    {Status::out_of_memory, kSizesDidNotFit, kSizesDidNotFit, kCallableOutOfMemory},
    {Status::timeout, kSizesTooSlow, kUserKernelTimedOut, kCallableTimedOut},
}};

/// One finding for each variant that has such points.
void add_failures(const Run& run, const FailureKinds& kinds, std::vector<Finding>& findings) {
  std::map<std::string_view, std::vector<const Point*>> by_variant;
  for (const Point& point : run.points) {
    if (point.status != kinds.status) continue;
    by_variant[(*kinds.of(choice_of(run, run.workload(point.workload)))).variant].push_back(&point);
  }
  for (const auto& [variant, points] : by_variant) {
    const Point& first = *points.front();
    const WorkloadInfo workload = run.workload(first.workload);
    findings.push_back(make_finding(kinds.of(choice_of(run, workload)), "points"_is(points.size()),
                                    "workload"_is(workload.title),
                                    "case"_is(format_case(workload, first.at)),
                                    "note"_is(first.note)));
    findings.back().seen_in = first;
  }
}

void add_throttling(const Run& run, std::vector<Finding>& findings) {
  std::set<std::string> reasons;
  std::size_t count = 0;
  const Point* slowest = nullptr;
  Sensors at_slowest;
  for (const Point& point : run.points) {
    // A lasting load is meant to reach the limits, and has its own finding.
    if (!point.sensors || point.sensors->throttling.empty() ||
        describe_timer(run, point.timer).is_back_to_back)
      continue;
    reasons.insert(point.sensors->throttling.begin(), point.sensors->throttling.end());
    ++count;
    if (slowest && point.sensors->sm_mhz >= at_slowest.sm_mhz) continue;
    slowest = &point;
    at_slowest = *point.sensors;
  }
  if (!slowest) return;
  at_slowest.throttling.clear();
  const WorkloadInfo workload = run.workload(slowest->workload);
  findings.push_back(make_finding(
      kGpuThrottled, "reasons"_is(format_list({reasons.begin(), reasons.end()})),
      "points"_is(count), "workload"_is(workload.title),
      "case"_is(format_case(workload, slowest->at)), "sensors"_is(format_sensors(at_slowest))));
  findings.back().seen_in = *slowest;
}

void add_imprecise_medians(const Run& run, std::vector<Finding>& findings) {
  const auto is_imprecise = [&](const Point& point) {
    return !point.settled && !describe_timer(run, point.timer).apparent;
  };
  const auto first = std::ranges::find_if(run.points, is_imprecise);
  if (first == run.points.end()) return;
  const Sampling& sampling = run.start.plan.sampling;
  const WorkloadInfo workload = run.workload(first->workload);
  findings.push_back(make_finding(
      kImpreciseMedians, "points"_is(std::ranges::count_if(run.points, is_imprecise)),
      "precision"_is(as_share(sampling.precision)), "time_limit"_is(sampling.time_limit),
      "workload"_is(workload.title), "case"_is(format_case(workload, first->at))));
  findings.back().seen_in = *first;
}

}  // namespace

void add_point_findings(const Run& run, std::vector<Finding>& findings) {
  for (const FailureKinds& kinds : kFailureKinds) add_failures(run, kinds, findings);
  add_throttling(run, findings);
  add_imprecise_medians(run, findings);
}

}  // namespace syncscope
