#pragma once

#include "core/audit/measurement.h"

// What one measurement shows.
namespace syncscope::trace {

/// Whether a part is both long enough to be sure of and a large enough share to matter.
inline bool matters(Duration part, double least_microseconds, double least_share, Duration whole) {
  return part.count() >= least_microseconds && part >= least_share * whole;
}

bool overhangs(const Measurement& timed);
bool is_far_short(const Measurement& timed);
bool overlaps_on_purpose(const Measurement& timed);
bool waits_for_part(const Measurement& timed);
bool stops_early(const Measurement& timed);
bool has_backlog(const Measurement& timed);
bool copy_includes_kernel(const Measurement& timed);
bool includes_earlier_work(const Measurement& timed);
bool times_allocation(const Measurement& timed);
bool is_not_ready(const Measurement& timed);
bool has_no_time(const Measurement& timed);
bool restarts(const Measurement& timed);
bool reads_under_its_work(const Measurement& timed);
bool misses_work(const Measurement& timed);
bool is_mostly_idle(const Measurement& timed);
bool waits_for_each(const Measurement& timed);
bool times_the_launch(const Measurement& timed);
bool misses_capture(const Measurement& timed);
bool differs_from_wall(const Measurement& timed);
bool stands_still(const Measurement& timed);
bool runs_blocking(const Measurement& timed);
bool is_slowed_by_blocking(const Measurement& timed);
bool runs_debug_code(const Measurement& timed);
bool stays_in_cache(const Measurement& timed);
bool precedes_its_work(const Measurement& timed);
bool holds_profiler(const Measurement& timed);
bool times_empty_kernel(const Measurement& timed);
bool does_less_than_warm_up(const Measurement& timed);
bool shares_gpu(const Measurement& timed);
bool follows_idle_spell(const Measurement& timed);
bool runs_on_zeros(const Measurement& timed);
bool is_slowed_by_tracing(const Measurement& timed);
bool times_start_up(const Measurement& timed);
bool leaves_work_out(const Measurement& timed);

}  // namespace syncscope::trace
