#pragma once

#include <set>

#include "core/audit/gpu_sharing.h"
#include "core/trace/analysis.h"

namespace syncscope::trace {

struct AuditAnalysis : Analysis {
  std::set<std::string> used_ignores;  ///< The entries of `ignored` that matched something.
};

/// Whether the program's own timers are right. For `ignored`, see ignore_locations.
AuditAnalysis audit_trace(const Trace& trace, const std::vector<std::string>& ignored = {},
                          std::span<const GpuSample> samples = {});

}  // namespace syncscope::trace
