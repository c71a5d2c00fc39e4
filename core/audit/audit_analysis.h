#pragma once

#include "core/audit/trace.h"
#include "core/model/audit.h"
#include "core/model/finding.h"
#include "core/model/timeline.h"

namespace syncscope::audit {

struct Analysis {
  std::vector<Finding> findings;
  Timeline timeline;
  AuditReport report;  ///< All but how the program ended.
  std::string error;   ///< Why the GPU's work could not be traced, if it could not.
};

/// Depends on nothing but the trace.
Analysis analyse_trace(const Trace& trace);

}  // namespace syncscope::audit
