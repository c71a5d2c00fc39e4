#pragma once

#include <vector>

#include "core/analysis/curves.h"
#include "core/device/device.h"

namespace syncscope {

/// What a run's points show, warnings first. Every number in them comes from the run.
std::vector<Finding> analyse(const Run& run);

/// Adds it to a run that has ended, and renews the findings that come of explanations.
void add_late_explanation(Run& run, Explanation explanation);

/// With those that say the same of several subjects made one, in the place of the first.
std::vector<Finding> merged(std::vector<Finding> findings);

std::vector<Finding> condition_findings(const Conditions& conditions);

/// What a finding says of the points that ended with one status.
struct FailureText {
  Status status;
  const char* title;
  const char* cause;
  const char* remedy;
};

/// The explained cases of one workload in one configuration. It points into the run.
struct ExplainedSeries {
  WorkloadInfo workload;
  std::string title;
  std::vector<const Explanation*> cases;
  const Explanation* featured = nullptr;  ///< The one that takes longest.
};
std::vector<ExplainedSeries> explained_series(const Run& run);

// The parts of `analyse`.
void add_explanation_findings(const Run& run, std::vector<Finding>& findings);
void add_point_findings(const Run& run, std::vector<Finding>& findings);
void add_timer_findings(const Run& run, const std::vector<CurveSet>& sets,
                        std::vector<Finding>& findings);
void add_shape_findings(const Run& run, const CurveSet& set, std::vector<Finding>& findings);
void add_transfer_findings(const Run& run, const std::vector<CurveSet>& sets,
                           std::vector<Finding>& findings);

}  // namespace syncscope
