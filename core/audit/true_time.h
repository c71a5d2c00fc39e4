#pragma once

#include <optional>

#include "core/audit/measurement.h"

namespace syncscope::trace {

/// What a measurement's work takes, where the trace tells that. It is never the program's own
/// reading: with nothing to correct, it is the time from the start of that work to its end.
std::optional<Duration> truth_of(const Measurement& timed);

}  // namespace syncscope::trace
