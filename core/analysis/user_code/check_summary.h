#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/recording.h"

namespace syncscope {

/// All the checks of one workload, in a few numbers. It refers to its run.
struct CheckSummary {
  std::string reference;
  std::size_t cases = 0;
  const OutputCheck* least_exact = nullptr;  ///< Null if its outputs are only ever random.
  bool has_random_outputs = false;
  std::optional<ErrorsInDouble> in_double;  ///< Where the candidate's is largest.
  /// The last step of each aspect, unless an earlier one went worse.
  std::map<Aspect, const CheckStep*> steps;

  /// "timed calls, new values and negated inputs". Those not checked have their reasons.
  std::string list(StepResult result) const;
};

/// None if it has no check.
std::optional<CheckSummary> summarize_checks(const Run& run, const std::string& workload);

/// "negated inputs and an odd size": those on which only this candidate fails. `candidate` has only
/// its tuning axes.
std::string failing_inputs(const Run& run, const Case& candidate);

/// "3.1e-7"
std::string format_error(double error);

void add_check_findings(const Run& run, const WorkloadInfo& workload,
                        std::vector<Finding>& findings);

}  // namespace syncscope
