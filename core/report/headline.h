#pragma once

#include <optional>
#include <string>

#include "core/analysis/curves.h"
#include "core/analysis/ranking.h"

namespace syncscope {

/// Says in numbers what a run has shown so far: who wins, or else how wrong the naive timer is.
/// Empty before any time.
std::string headline(const Run& run, const std::vector<CurveSet>& sets,
                     const Ranking& ranking = {});

}  // namespace syncscope
