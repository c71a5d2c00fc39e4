#pragma once

#include <set>

#include "core/audit/found_timer.h"

namespace syncscope::trace {

/// The pairs of reads that a thread's script subtracts. It adds their sites to `used`.
/// `own_frames` has each site's `clock_read_frames`.
std::vector<FoundTimer> subtracted_timers(const ProcessTrace& process, std::size_t thread,
                                          const std::vector<Site>& own_frames,
                                          std::set<SiteId>& used);

}  // namespace syncscope::trace
