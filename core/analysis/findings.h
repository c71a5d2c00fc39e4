#pragma once

#include <vector>

#include "core/analysis/curves.h"
#include "core/analysis/ranking.h"

namespace syncscope {

/// The explained cases of one workload in one configuration. It points into the run.
struct ExplainedSeries {
  WorkloadInfo workload;
  std::string title;
  std::vector<const Explanation*> cases;
  const Explanation* featured = nullptr;  ///< The one that takes longest.
};
std::vector<ExplainedSeries> explained_series(const Run& run);

// The parts of `derived_findings`.
void add_explanation_findings(const Run& run, std::vector<Finding>& findings);
void add_point_findings(const Run& run, std::vector<Finding>& findings);
void add_timer_findings(const Run& run, const std::vector<CurveSet>& sets, const Ranking& ranking,
                        std::vector<Finding>& findings);
void add_shape_findings(const Run& run, const CurveSet& set, std::vector<Finding>& findings);
void add_transfer_findings(const Run& run, const std::vector<CurveSet>& sets,
                           std::vector<Finding>& findings);

}  // namespace syncscope
