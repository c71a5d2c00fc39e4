#include "core/engine/other_inputs_runner.h"

#include <algorithm>
#include <map>

#include "core/analysis/user_code/user_code_findings.h"

namespace syncscope {
namespace {

constexpr Duration kShortLaunch = std::chrono::milliseconds(5);

/// Without its sizes. An axis of words stays, since another type may be other code.
Case configuration_of(const Point& point, const WorkloadInfo& workload) {
  Case configuration = point;
  std::erase_if(configuration.at, [&](const auto& axis) {
    return workload.role_of(axis.first) != Role::tuning && axis.second.is_number();
  });
  return configuration;
}

}  // namespace

std::vector<Subject> cases_for_other_inputs(const std::vector<Sweep>& sweeps, const Run& run) {
  std::vector<Subject> subjects;
  for (const Sweep& sweep : sweeps) {
    const KernelChoice* const choice = choice_of(run, sweep.info);
    if (!run.job().is_ranked || !choice || choice->reference.empty()) continue;
    std::map<Case, const Point*> chosen;
    for (const Point& point : run.points) {
      if (point.workload != sweep.info.name || !point.summary || point.launch == Launch::doubtful ||
          describe_timer(point.timer).apparent)
        continue;
      // Sizes rise, so this ends on the largest that is short.
      const auto [entry, is_first] = chosen.emplace(configuration_of(point, sweep.info), &point);
      if (point.summary->median < kShortLaunch && !(point.at < entry->second->at))
        entry->second = &point;
    }
    for (const auto& [configuration, point] : chosen)
      subjects.push_back({*sweep.workload, point->at, point->cache});
  }
  return subjects;
}

void check_other_inputs(Rig& rig, const Subject& subject, std::size_t next) {
  rig.emit(Progress{"Checking " + subject.workload.info().title + " on other inputs", 0, 1});
  const auto of_subject = [&](OutputCheck check) {
    static_cast<Case&>(check) = subject.as_case();
    return check;
  };
  std::optional<OutputCheck> announced;
  std::optional<Watchdog::Step> step;
  try {
    const auto check = subject.workload.check_other_inputs(
        rig.device(), rig.stream(),
        {.at = subject.at, .stop = rig.stop(), .watchdog = rig.watchdog()},
        [&](const OutputCheck& so_far) {
          announced = of_subject(so_far);
          step.emplace(rig.watchdog(), StepStarted{.resume = next, .check = announced});
        });
    if (check) rig.emit(of_subject(*check));
  } catch (const PointError& error) {
    // A child's parent reports the step, whatever ended it.
    if (announced && !rig.watchdog() && error.status() != Status::cancelled) {
      announced->steps.back().note = error.what();
      rig.emit(*std::move(announced));
    }
    throw;
  }
}

}  // namespace syncscope
