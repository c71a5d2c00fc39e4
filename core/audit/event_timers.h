#pragma once

#include <vector>

#include "core/audit/found_timer.h"

namespace syncscope::trace {

/// The error of a call that asks too soon for the time between two events.
inline constexpr std::uint32_t kNotReady = 600;

/// The call that asks for their time names both events, so nothing needs guessing. A pair that a
/// library made for its own ends, or that two threads recorded, is left out.
std::vector<FoundTimer> event_timers(const ProcessTrace& process);

}  // namespace syncscope::trace
