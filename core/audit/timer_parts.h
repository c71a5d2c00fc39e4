#pragma once

#include "core/audit/measurement.h"
#include "core/audit/process_facts.h"

namespace syncscope::trace {

/// What a measurement holds, and then the work that it leaves out. `earlier` is the work from
/// before its start that ended last, if any was left.
std::vector<TimerPart> parts_of(const ProcessFacts& facts, const Measurement& timed,
                                std::span<const Queued* const> queued,
                                std::span<const Call* const> waits, const Work* earlier);

}  // namespace syncscope::trace
