#pragma once

#include <set>

#include "core/trace/queues.h"

namespace syncscope::trace {

/// One thread's reads of one clock at one site of the program's own code.
struct SiteReads {
  const Site* frames = nullptr;
  std::vector<const Read*> reads;
  bool is_spent = false;  ///< As most of its reads are.
};

/// One thread's sites for one clock, in the order of their first reads.
struct ClockSites {
  std::size_t thread = 0;
  std::vector<SiteReads> sites;
};

/// Leaves out libraries' reads, dates, deadlines, polling and the sites in `used`. `own_frames` has
/// each site's `clock_read_frames`.
std::vector<ClockSites> clock_sites(const std::vector<ThreadQueue>& queues,
                                    const std::vector<Site>& own_frames,
                                    const std::set<SiteId>& used);

}  // namespace syncscope::trace
