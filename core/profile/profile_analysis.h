#pragma once

#include "core/trace/analysis.h"

namespace syncscope::trace {

/// A program's steps, where its GPU time comes from, why its GPU is idle, and what could be gained.
Analysis profile_trace(const Trace& trace, std::optional<StepRange> steps = {});

}  // namespace syncscope::trace
