#pragma once

#include <vector>

#include "core/audit/found_timer.h"
#include "core/trace/queues.h"

namespace syncscope::trace {

// Python's timers that are no pair of reads.

/// Each bar of tqdm, from its making to its closing.
std::vector<FoundTimer> progress_bars(const ProcessTrace& process, std::size_t thread);

/// Each use of cProfile, as a timer of the function that leaves the most work running.
std::vector<FoundTimer> profiles(const ProcessTrace& process, const ThreadQueue& queue,
                                 std::size_t thread);

}  // namespace syncscope::trace
