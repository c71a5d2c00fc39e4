#include "core/sources/source.h"

#include <algorithm>

namespace syncscope {

std::vector<const Source*> sources_of(const Plan& plan) {
  std::vector<const Source*> sources{&built_in_source(), &capture_source(), &cuda_file_source(),
                                     &python_source()};
  std::erase_if(sources, [&](const Source* source) { return !source->is_named_in(plan); });
  return sources;
}

bool runs_users_code(const Plan& plan) {
  return std::ranges::any_of(sources_of(plan), &Source::runs_users_code);
}

Plan plan_of_case(const Run& run, const Case& one) {
  const WorkloadInfo workload = run.workload(one.workload);
  Plan plan;
  for (const Source* source : sources_of(run.start.plan))
    source->name_alone(workload, run.start.plan, plan);
  for (const auto& [axis, value] : one.at) {
    if (workload.role_of(axis) != Role::placement) plan.axes.push_back({axis, value.text()});
  }
  return plan;
}

}  // namespace syncscope
