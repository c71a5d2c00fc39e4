#pragma once

#include <string>
#include <vector>

#include "core/audit/audit_analysis.h"

namespace syncscope::audit {

/// Takes back the findings at each place that `ignored` names, or whose line has a
/// `syncscope: ignore` comment, and marks the timers there. An entry is a place or a whole file.
void accept_places(Analysis& analysis, const Trace& trace, const std::vector<std::string>& ignored);

/// Whether an entry of `ignored` names a place.
bool names_place(const std::string& entry, const std::string& place);

}  // namespace syncscope::audit
