#pragma once

#include <optional>
#include <vector>

#include "core/engine/schedule.h"
#include "core/timers/rig.h"

namespace syncscope {

/// Measures and emits every point of the sweeps, and then the turns of close rivals. A point that
/// fails is emitted with its status, and the rest go on; only an error that ends the run is thrown.
/// `run` is what has been emitted, by this process and by earlier ones, and grows as it emits.
///
/// A step is one case in one pass. With `resume` that many steps are left out, and an error that
/// spoils the process is not thrown: the result says where a fresh one can go on.
RunFinished run_sweeps(Rig& rig, const std::vector<Sweep>& sweeps, const Run& run,
                       Duration launch_limit, std::optional<std::size_t> resume = {});

}  // namespace syncscope
