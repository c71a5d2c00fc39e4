#pragma once

#include "core/audit/audit_timeline.h"
#include "core/audit/timer_totals.h"

namespace syncscope::trace {

/// How much of a process its timers cover, and how much of them was checked.
struct TimerCoverage {
  Duration work{};     ///< How long the GPU worked for it.
  Duration untimed{};  ///< The part of that outside any timer.
  bool is_whole = true;
  bool lacks_lines = false;
  bool has_foreign_events = false;  ///< Pairs of events that are no timer of its own.
  std::set<std::string>
      unpaired;  ///< The locations of clock reads after GPU work that are in no timer.
};

/// Finds, measures and judges the timers of one process, and adds them to the totals and the view.
TimerCoverage judge_timers(const Trace& trace, ProcessView& view,
                           std::span<const GpuSample> samples, TimerTotals& totals);

}  // namespace syncscope::trace
