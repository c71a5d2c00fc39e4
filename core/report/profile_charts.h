#pragma once

#include <array>

#include "core/report/report.h"

namespace syncscope {

struct SplitPart {
  const char* name;
  Duration RunSplit::*time;
  Color color;
};

inline constexpr std::array kSplitParts{SplitPart{"Start-up", &RunSplit::start_up, Color::grey},
                                        SplitPart{"GPU busy", &RunSplit::busy, Color::blue},
                                        SplitPart{"Copying", &RunSplit::copying, Color::green},
                                        SplitPart{"GPU idle", &RunSplit::idle, Color::orange}};

inline const char* title_of(const RunSplit& split) {
  return split.is_partial ? "The recorded part" : "The run";
}

/// The split of each run, and the kernels: by their totals, or in a sweep each as a curve.
ChartSet profile_job_charts(const AnalysedRun& analysed, const ChartChoice& choice,
                            const std::vector<Overlay>& overlays);

/// The label of each kernel's row in those charts. No two are alike.
std::vector<std::string> kernel_row_labels(const std::vector<KernelTotals>& kernels);

}  // namespace syncscope
