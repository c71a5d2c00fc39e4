#pragma once

#include "core/model/audit.h"
#include "core/profile/gain_meter.h"
#include "core/timeline/timeline_index.h"

namespace syncscope::trace {

struct SelectedGains {
  std::vector<Opportunity> opportunities;  ///< In a step of the stretch, or in all of it.
  std::vector<SyncCost> waits;
  std::string note;  ///< If only a sample was simulated.
};

/// Simulates the windows of a timeline as a profile does its steady steps. Of a long stretch it
/// takes a sample, in which a part is likelier the more idle time it has.
SelectedGains selected_gains(const TimelineIndex& index, std::span<const Window> windows,
                             const SpanTotals& totals, const ProgramLoop& selected,
                             const ProgramLoop& main_loop);

}  // namespace syncscope::trace
