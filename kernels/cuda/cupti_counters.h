#pragma once

#include <memory>

#include "core/device/counters.h"

namespace syncscope {

/// For the current context. Throws `unsupported`, with what would allow it.
std::unique_ptr<Counters> start_cupti_counters(int gpu);
std::unique_ptr<LineSampler> start_cupti_sampler(Duration longest);

/// Source lines are found for the code that is loaded from now on. It does nothing where there are
/// no counters.
void watch_for_source_lines();

}  // namespace syncscope
