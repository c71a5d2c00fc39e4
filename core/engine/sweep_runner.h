#pragma once

#include <optional>
#include <vector>

#include "core/engine/schedule.h"
#include "core/timers/rig.h"

namespace syncscope {

/// Measures and emits every point of the sweeps. A point that fails is emitted with its status,
/// and the rest go on; only an error that ends the run is thrown.
///
/// A step is one setting of one size in one pass. With `resume` that many steps are left out, and
/// an error that spoils the process is not thrown: the result says where a fresh one can go on.
RunFinished run_sweeps(Rig& rig, const std::vector<Sweep>& sweeps, const Plan& plan,
                       Duration launch_limit, std::optional<std::size_t> resume = {});

}  // namespace syncscope
