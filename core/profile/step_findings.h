#pragma once

#include "core/profile/process_profile.h"

namespace syncscope::trace {

/// Whether a loop's gain is worth a finding.
bool is_worth_saying(const Opportunity& opportunity, const ProgramLoop& loop);

/// What the loops could gain, the largest first; then what else stands out in the main loop. Each
/// problem is given once, though several processes or loops may have it.
std::vector<Finding> step_findings(std::span<const ProcessProfile::Loop* const> loops,
                                   const ProgramProfile& profile);

/// On the synchronisations that no finding blames, if there are any.
std::optional<Finding> free_waits(std::span<const SyncCost> waits, const RunSplit& split,
                                  const std::vector<Finding>& findings);

}  // namespace syncscope::trace
