#pragma once

#include "core/model/recording.h"
#include "core/report/table.h"

namespace syncscope {

/// What each host function launched in its last case. It has no rows where a finding says it all.
Table launch_table(const Run& run);

}  // namespace syncscope
