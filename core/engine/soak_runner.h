#pragma once

#include "core/engine/schedule.h"
#include "core/timers/rig.h"

namespace syncscope {

/// Samples are a burst, which a GPU at its power cap cannot keep up. This gives the headline's case
/// a brief soak if it may reach the cap, and then each candidate that could overtake it there.
void soak_leaders(Rig& rig, const std::vector<Sweep>& sweeps, const Run& run);

}  // namespace syncscope
