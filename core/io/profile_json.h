#pragma once

#include "core/io/json.h"
#include "core/model/audit.h"

namespace syncscope {

/// Adds `waits`, `steps`, `kernels` and `idle` to the top of a JSON report. The lists grow with
/// each run, and the steps are the last one's.
void add_profile_to_json(Json& json, const AuditReport& report);

}  // namespace syncscope
