#pragma once

#include <span>

#include "core/model/finding.h"
#include "core/trace/queues.h"

namespace syncscope::trace {

/// The processes that used CUDA and whose traces are missing.
std::vector<Finding> missing_processes(const Trace& trace);
/// What a process's trace lacks of its calls and its work.
std::vector<Finding> gaps_in(const Trace& trace, const ProcessTrace& process,
                             std::span<const ThreadQueue> queues);

/// Up to this time, all of its calls and their work were recorded. Time::max() if they always were.
Time recorded_until(const ProcessTrace& process, std::span<const ThreadQueue> queues);

}  // namespace syncscope::trace
