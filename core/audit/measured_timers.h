#pragma once

#include "core/audit/source_reading.h"
#include "core/audit/timer_measurer.h"
#include "core/audit/timer_search.h"

namespace syncscope::trace {

/// The measurements of a timer that hold GPU work, and that are printed under one label.
struct MeasuredTimer {
  const FoundTimer* found = nullptr;
  Frame start;
  Frame stop;
  std::string label;
  std::vector<Measurement> measurements;
  std::vector<const PrintedMatch*> matches;
  std::size_t without_work = 0;  ///< See TimerContext.
};

std::vector<MeasuredTimer> measure_timers(const ProgramTimers& found,
                                          const std::vector<ThreadQueue>& queues,
                                          TimerMeasurer& measurer, SourceReading& source);

}  // namespace syncscope::trace
