#pragma once

#include <vector>

#include "core/engine/schedule.h"
#include "core/timers/rig.h"

namespace syncscope {

/// Measures and emits every point of the sweeps, with the rounds, soaks and checks that follow. A
/// point that fails is emitted with its status, and the rest go on; only an error that ends the run
/// is thrown. `run` is what has been emitted, by this process and by earlier ones, and grows as it
/// emits.
///
/// A step is one case in one pass, or one of the stages between the passes. The first `resume`
/// steps are left out.
void run_sweeps(Rig& rig, const std::vector<Sweep>& sweeps, const Run& run, Duration launch_limit,
                std::size_t resume = 0);

}  // namespace syncscope
