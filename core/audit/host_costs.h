#pragma once

#include <span>

#include "core/audit/process_facts.h"

namespace syncscope::trace {

/// What a stretch of one thread's time went on, other than its work.
struct HostCosts {
  Time start_up{};  ///< Starting CUDA, and compiling and loading code.
  Time tuning{};    ///< While a library timed kernels, to choose among them.
  Time allocation{};
  Time cold{};  ///< From the start until CUDA had a context.
  /// The start of the last call that was found to wait for the GPU, though that is not its job.
  Time last_wait = Time::min();
};

HostCosts host_costs(const ProcessFacts& facts, const ThreadQueue& queue, Time from, Time to);

}  // namespace syncscope::trace
