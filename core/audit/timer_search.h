#pragma once

#include <vector>

#include "core/audit/found_timer.h"
#include "core/audit/printed_matches.h"

namespace syncscope::trace {

struct ProgramTimers {
  std::vector<FoundTimer>
      timers;  ///< Of every kind. Each has a use. Those that are still candidates are none.
  PrintedMatches printed;
  std::vector<Frame> unpaired;  ///< See InferredTimers.
};

/// Each site's `clock_read_frames`.
std::vector<Site> timing_sites(const ProcessTrace& process);

ProgramTimers find_timers(const ProcessFacts& facts, const std::vector<ThreadQueue>& queues,
                          const std::vector<Site>& own_frames, const PrintedNumbers& printed);

}  // namespace syncscope::trace
