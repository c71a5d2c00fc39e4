#pragma once

#include <span>
#include <vector>

#include "core/analysis/comparison.h"

namespace syncscope {

/// The change of each pair, with its times, ratio, p, trend and the note on that trend. Every point
/// must have a time. They are judged together, since noise gets a chance at each of them.
std::vector<Change> judge_trends(std::span<const PointPair> pairs, double threshold);

}  // namespace syncscope
