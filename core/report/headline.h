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

/// The point that the headline is about; null before any time.
const Point* featured_point(const Run& run, const std::vector<CurveSet>& sets,
                            const Ranking& ranking = {});

/// The point that a finding quotes, or else the last of its subject. Null if it is about none.
const Point* point_behind(const Finding& finding, const std::vector<CurveSet>& sets);

}  // namespace syncscope
