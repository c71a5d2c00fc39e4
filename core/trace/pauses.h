#pragma once

#include "core/trace/trace.h"

namespace syncscope::trace {

/// Drops the work that a capture did, closes the gaps in all the times, and finds the captured
/// launches.
void leave_out_pauses(ProcessTrace& process);

/// Between the clock's times and those of a process whose pauses are left out.
Time without_pauses(const ProcessTrace& process, Time by_clock);
Time by_the_clock(const ProcessTrace& process, Time time);

}  // namespace syncscope::trace
