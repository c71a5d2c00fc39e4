#pragma once

#include "core/analysis/comparison.h"
#include "ui/models/workbench.h"
#include "ui/panels/page_head.h"

namespace syncscope {

/// What the sweep and bandwidth pages say before they have a run.
Answer invitation_to(Task task);

/// What they say of the run in front.
Answer sweep_answer(const Workbench& workbench, const HeldRun& front,
                    const std::vector<CurveSet>& sets, const Ranking& ranking);

/// Adds what the user must know of a comparison. If it `leads`, it is the answer.
void add_comparison(Answer& answer, const Comparison& comparison, const HeldRun& baseline,
                    bool leads);

/// Why a run that has ended has no chart.
std::string why_no_chart(const Run& run);

}  // namespace syncscope
