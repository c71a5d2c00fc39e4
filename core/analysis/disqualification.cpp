#include "core/analysis/disqualification.h"

namespace syncscope {
namespace {

/// A size that is too large for it is no fault, and neither is a problem that all fail at.
std::vector<const Point*> faulty_points(const Run& run) {
  const auto problem_of = [&](const Case& one) {
    return run.workload(one.workload).problem_in(one.at);
  };
  std::set<Coordinates> solved;
  if (std::ranges::count(run.points, Status::failed, &Point::status) > 0) {
    for (const Point& point : run.points) {
      if (point.summary) solved.insert(problem_of(point));
    }
  }
  std::vector<const Point*> faulty;
  for (const Point& point : run.points) {
    if (point.status == Status::wrong_result ||
        (point.status == Status::failed && solved.contains(problem_of(point))))
      faulty.push_back(&point);
  }
  return faulty;
}

}  // namespace

Disqualifications::Disqualifications(const Run& run) {
  using enum Disqualification;
  const auto add = [&](const Case& one, Disqualification why) {
    of_candidates_.emplace(Case{one.workload, run.workload(one.workload).configuration_in(one.at)},
                           why);
  };
  for (const Point* point : faulty_points(run)) add(*point, fails_elsewhere);
  for (const OutputCheck& check : run.checks) {
    if (check.fails(Aspect::inputs_kept)) add(check, changes_inputs);
    if (check.fails(Aspect::settings_kept)) add(check, changes_settings);
    if (check.fails(Aspect::new_values)) unproven_.insert(check);
  }
  std::set<std::string> unordered;
  for (const TrialResult& seen : run.trial_results) {
    if (seen.leaves_work_to_thread) add(seen, uses_thread);
    if (!seen.escaped.empty()) unordered.insert(run.workload(seen.workload).title);
  }
  // Its outputs were compared after a wait for the whole device, which its caller does not make.
  for (const OutputCheck& check : run.checks) {
    if (unordered.contains(run.workload(check.workload).title) &&
        !unordered.contains(check.reference))
      add(check, leaves_stream);
  }
}

Disqualification Disqualifications::of(const Case& candidate, const Case& one) const {
  if (const auto found = of_candidates_.find(candidate); found != of_candidates_.end())
    return found->second;
  return unproven_.contains(one) ? Disqualification::unproven : Disqualification::none;
}

}  // namespace syncscope
