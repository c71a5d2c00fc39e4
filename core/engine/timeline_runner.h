#pragma once

#include <vector>

#include "core/engine/schedule.h"
#include "core/timers/rig.h"

namespace syncscope {

/// That of a case's timeline in its run.
std::string timeline_id(const Case& one);

/// Emits a timeline for each case: one launch under each of the three everyday timers.
void trace_sweeps(Rig& rig, const std::vector<Sweep>& sweeps, Duration launch_limit);

}  // namespace syncscope
