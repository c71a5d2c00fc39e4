#pragma once

#include "core/audit/clock_sites.h"
#include "core/audit/found_timer.h"

// Timers of clock reads whose subtraction was not seen, as in compiled code.
namespace syncscope::trace {

/// The pairs that a printed number might be of.
std::vector<FoundTimer> candidate_pairs(const ProcessTrace& process,
                                        const std::vector<ClockSites>& clocks);

struct InferredTimers {
  std::vector<FoundTimer> timers;
  std::vector<Frame> unpaired;  ///< The reads with GPU work beside them that are in no timer.
};

/// Among the sites that no timer of `known` has, two that take turns are taken for a timer if they
/// are a class's start and stop. In compiled code they also are if there are no others, or if the
/// program prints after the second and not the first.
InferredTimers inferred_timers(const ProcessTrace& process, const std::vector<ThreadQueue>& queues,
                               const std::vector<ClockSites>& clocks,
                               const std::vector<FoundTimer>& known);

}  // namespace syncscope::trace
