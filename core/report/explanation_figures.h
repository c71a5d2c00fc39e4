#pragma once

#include "core/model/recording.h"
#include "core/report/table.h"

namespace syncscope {

/// Another explanation, which gets a column beside the one that is shown.
struct ExplainedBaseline {
  const Explanation* explanation = nullptr;
  std::string name = "Baseline";
};

// A row of these tables has a name, its value, and the baseline's if there is one. The name's
// detail says what it means. A value that shows the limit has a tone.

/// How busy each unit is, as a share of its peak. No rows without counters.
Table unit_table(const Explanation& explanation, const ExplainedBaseline& baseline = {});
/// What its warps wait for, as shares that add up to one. No rows without counters.
Table stall_table(const Explanation& explanation, const ExplainedBaseline& baseline = {});
/// Its time, the evidence for its limits, and then the rest that was measured.
Table evidence_table(const Explanation& explanation, const ExplainedBaseline& baseline = {});

/// How busy each unit is along the case's sweep, or else the times of its experiments. None if
/// there is neither.
std::vector<Chart> explanation_charts(const Run& run, const Explanation& explanation);

}  // namespace syncscope
