#pragma once

#include "core/model/audit.h"
#include "core/races/program.h"

namespace syncscope::races {

/// Gives each of a process's waits its verdict, and adds those that `waits` lacks. Returns the
/// findings on the ones that can go or move.
std::vector<Finding> add_verdicts(const Program& program, std::vector<SyncCost>& waits);

}  // namespace syncscope::races
