#pragma once

#include <vector>

#include "core/engine/schedule.h"
#include "core/timers/rig.h"

namespace syncscope {

/// Measures and emits every point of the sweeps. A point that fails is emitted with its status,
/// and the rest go on; only an error that ends the run is thrown.
void run_sweeps(Rig& rig, const std::vector<Sweep>& sweeps, const Plan& plan,
                Duration launch_limit);

}  // namespace syncscope
