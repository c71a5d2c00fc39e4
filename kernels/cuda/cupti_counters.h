#pragma once

#include <memory>
#include <string_view>

#include "core/device/counters.h"

namespace syncscope {

/// For the current context. Throws `unsupported`, with what would allow it.
std::unique_ptr<Counters> start_cupti_counters(int gpu);
std::unique_ptr<LineSampler> start_cupti_sampler(int gpu, Duration longest);

}  // namespace syncscope
