#pragma once

#include <vector>

#include "core/analysis/ranking.h"

namespace syncscope {

/// The entry of the plan that a workload came from. Null for a built-in or an imported one.
inline const KernelChoice* choice_of(const Run& run, const WorkloadInfo& workload) {
  const std::vector<KernelChoice>& choices = run.start.plan.kernels;
  return workload.choice && *workload.choice < choices.size() ? &choices[*workload.choice]
                                                              : nullptr;
}

/// Adds what a run's points and test launches say of users' kernels, functions and callables.
void add_user_code_findings(const Run& run, const Ranking& ranking, std::vector<Finding>& findings);

/// The part of that which the test launches showed of one workload, before it was timed.
void add_trial_findings(const Run& run, const WorkloadInfo& workload, bool is_callable,
                        std::vector<Finding>& findings);

}  // namespace syncscope
