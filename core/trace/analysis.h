#pragma once

#include "core/model/audit.h"
#include "core/model/explanation.h"
#include "core/model/timeline.h"
#include "core/trace/kernel_rows.h"

namespace syncscope::trace {

/// The answer to one question about a trace.
struct Analysis {
  std::vector<Finding> findings;
  Timeline timeline;
  AuditReport report;                      ///< All but how the program ended.
  std::vector<Point> points;               ///< The kernels, if the job lists them.
  std::vector<KernelRows::NamedRow> rows;  ///< The same, in the order of the report's.
  std::vector<Explanation> explanations;

  /// Each once, though several processes may have it.
  void add_new(const std::vector<Finding>& more);
  bool is_wholly_recorded() const;
};

/// What every question starts from: the device, the source files, and the missing processes.
Analysis describe_trace(const Trace& trace);

/// Adds each row to the one of its subject.
void add_coverage(std::vector<RaceCoverage>& all, const std::vector<RaceCoverage>& more);

/// Whether two processes, or two runs, have the same problem, whatever its numbers are.
bool is_same_problem(const Finding& a, const Finding& b);

}  // namespace syncscope::trace
