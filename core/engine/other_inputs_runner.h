#pragma once

#include "core/engine/schedule.h"
#include "core/timers/rig.h"

namespace syncscope {

/// One case of each configuration that has a reference and a time: the longest that is still short.
std::vector<Subject> cases_for_other_inputs(const std::vector<Sweep>& sweeps, const Run& run);

/// Checks it on negated and scaled inputs and at an odd size, and emits the result. If that ends
/// the process, a fresh one goes on at the step `next`.
void check_other_inputs(Rig& rig, const Subject& subject, std::size_t next);

}  // namespace syncscope
