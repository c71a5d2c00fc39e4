#pragma once

#include <vector>

#include "core/model/case.h"
#include "core/model/chart.h"

namespace syncscope {

struct CurveStyle {
  Color color = Color::blue;
  Stroke stroke = Stroke::solid;

  bool operator==(const CurveStyle&) const = default;
};

/// For curves that cross several workloads with several values: a colour for each workload and a
/// stroke for each value, or the reverse if the strokes would run out. Empty if they are no such
/// grid, or if neither way has enough strokes.
std::vector<CurveStyle> grid_styles(const std::vector<Case>& curves);

}  // namespace syncscope
