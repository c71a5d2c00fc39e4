#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/profile/capture_choice.h"
#include "core/trace/analysis.h"

namespace syncscope::trace {

/// Each GPU's SM clock in MHz as the program ran, by PCI address and time.
using ClockLog = std::map<std::string, std::map<Time, double>>;

/// A row's captured launch, timed alone.
struct ReplayResult {
  ChosenCapture chosen;            ///< Unless it has a refusal, there are points.
  std::vector<Point> points;       ///< Hot and then cold.
  std::optional<Duration> traced;  ///< Hot, by the timer that the program's launches had.
  bool is_gpu_shared = false;
  std::optional<Explanation> explanation;
};

/// Sets each replay beside its row, with its points and findings.
void add_replays(Analysis& analysis, const std::vector<ReplayResult>& results,
                 const ClockLog& clocks);

}  // namespace syncscope::trace
