#pragma once

#include "core/audit/audit_analysis.h"

namespace syncscope::races {

/// Which synchronisation a program lacks, and which it does not need. For `ignored`, see
/// ignore_locations.
trace::AuditAnalysis audit_races(const trace::Trace& trace,
                                 const std::vector<std::string>& ignored = {});

}  // namespace syncscope::races
