#pragma once

#include <string>
#include <vector>

#include "core/report/sweep_figure.h"

namespace syncscope {

/// Another run, to be drawn over the charts of the one in front.
struct Overlay {
  const Run* run = nullptr;
  std::string name;
  Ink ink = Ink::grey;
};

/// All the charts of a sweep: one for each workload, and a heat map where blocks are a second axis.
std::vector<Figure> run_figures(const Run& run, const std::vector<CurveSet>& sets, Metric metric,
                                const std::vector<Overlay>& overlays = {});

}  // namespace syncscope
