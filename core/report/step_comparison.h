#pragma once

#include "core/report/profile_tree.h"
#include "core/report/report.h"

namespace syncscope {

/// Two profiles by their steps. It refers to both runs.
struct StepComparison {
  ProfileSteps baseline;
  ProfileSteps candidate;
  Report report;  ///< Its head, and a chart of the two steps.
};

/// Of the last runs of their programs. None if either has no steps or GPU time to compare.
std::optional<StepComparison> compare_steps(const Run& baseline, const Run& candidate,
                                            const Comparison& comparison);

/// "+3.2 ms", or "−450 µs".
std::string format_time_change(Duration change);

}  // namespace syncscope
