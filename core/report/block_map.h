#pragma once

#include <optional>
#include <span>

#include "core/analysis/curves.h"
#include "core/model/figure.h"

namespace syncscope {

/// One kernel's times over its sizes and its block sizes.
struct BlockMap {
  Figure figure;                   ///< A heat map, with the best block of each size marked.
  const CurveSet* best = nullptr;  ///< At the largest size.
};

/// From the sets of one workload that differ in their block. None if none of them has a true time.
std::optional<BlockMap> block_map(std::span<const CurveSet* const> sets);

}  // namespace syncscope
