#pragma once

#include "app/audit/call_sites.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {

wire::Clock clock_named(int id);

/// Records a read, unless its site is only polling the clock. Says whether it did.
bool write_read(Site& site, wire::Clock clock, std::int64_t at, std::int64_t value);

inline constexpr std::int64_t kStraightAfter = 200'000;

/// Says what became of the thread's latest read, if that was just now and no CUDA call followed.
void hint_at_read(wire::Hint hint);

/// A read that follows another and CUDA calls probably stops a timer, so it is taken first and its
/// site is found afterwards. Any other probably starts one. That keeps the search out of most
/// timers.
inline bool may_stop_a_timer() {
  return this_thread().has_read && this_thread().calls != this_thread().calls_at_read;
}

}  // namespace syncscope::recorder
