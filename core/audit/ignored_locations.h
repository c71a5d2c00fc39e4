#pragma once

#include <string>
#include <vector>

#include "core/audit/audit_analysis.h"

namespace syncscope::trace {

/// Drops the findings at each location that `ignored` names, or whose line has a
/// `syncscope: ignore` comment, marks the timers there, and returns those locations. Either
/// line of a race counts. An entry is a
/// line or a whole file. Its file is the one at that path, or else the only one of the program's
/// whose path ends so.
std::set<Location> ignore_locations(AuditAnalysis& analysis, const Trace& trace,
                                    const std::vector<std::string>& ignored);

}  // namespace syncscope::trace
