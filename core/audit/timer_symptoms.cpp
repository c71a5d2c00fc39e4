#include "core/audit/timer_symptoms.h"

#include <algorithm>
#include <cmath>

#include "core/audit/event_timers.h"

namespace syncscope::trace {
namespace {

bool is_events(const Measurement& timed) { return timed.means == TimerSource::events; }

/// A progress bar or a profiler is meant to cover whatever the program does.
bool covers_everything(const Measurement& timed) {
  return timed.means == TimerSource::progress_bar || timed.means == TimerSource::profiler;
}

/// One that holds other timers is meant to cover everything.
bool times_kernels(const Measurement& timed) {
  return timed.has_kernel && !timed.holds_timers && !covers_everything(timed);
}

bool times_one_warm_kernel(const Measurement& timed) {
  return !timed.lacks_end && times_kernels(timed) && timed.has_one_kind && !times_start_up(timed) &&
         !times_allocation(timed) && !timed.is_launch_blocking && !timed.is_profiled &&
         !times_empty_kernel(timed) && !does_less_than_warm_up(timed) &&
         timed.sharing == Sharing::none;
}

}  // namespace

bool overhangs(const Measurement& timed) { return timed.overhang > Duration{}; }

/// Nobody means to leave out so much.
bool is_far_short(const Measurement& timed) {
  return (is_events(timed) ? timed.span : timed.covered) >= 30 * timed.length;
}

/// A timer around work on the host, while the GPU runs.
bool overlaps_on_purpose(const Measurement& timed) {
  return matters(timed.host_tail, 1000, 0.5, timed.length);
}

/// A pipeline waits for one batch while the next one runs. A wait for nothing but the copy that
/// feeds the kernels is none.
bool waits_for_part(const Measurement& timed) {
  if (timed.has_kernel && !timed.has_seen_kernel && timed.covered >= 2 * timed.length) return false;
  return matters(timed.blocked, 50, 0.5, timed.length);
}

bool stops_early(const Measurement& timed) {
  if (!overhangs(timed) || timed.is_timed_apart) return false;
  if (timed.is_borrowed && !timed.is_handed_over) return false;
  if (!is_far_short(timed) && (overlaps_on_purpose(timed) || waits_for_part(timed))) return false;
  // A copy that is left running is often a prefetch, so it must be most of the time.
  const bool is_plain = timed.has_kernel && !timed.is_borrowed && !covers_everything(timed);
  return matters(timed.left_out, 2, is_plain ? 0.1 : 1, timed.length);
}

bool has_backlog(const Measurement& timed) {
  return !covers_everything(timed) && matters(timed.backlog, 20, 0.2, timed.length);
}

bool copy_includes_kernel(const Measurement& timed) {
  return !timed.has_kernel && timed.is_behind_kernel && has_backlog(timed);
}

bool includes_earlier_work(const Measurement& timed) {
  return has_backlog(timed) && !copy_includes_kernel(timed);
}

bool times_allocation(const Measurement& timed) {
  // Start-up is noisy, and a timer that includes it is wrong already, so less will do there.
  const double share = times_start_up(timed) ? 0.02 : 0.1;
  return times_kernels(timed) && !timed.is_profiled && timed.tuning < timed.length / 5 &&
         matters(timed.allocation, 20, share, timed.covered - std::max(timed.start_up, timed.cold));
}

bool is_not_ready(const Measurement& timed) { return timed.is_unread && timed.error == kNotReady; }

bool has_no_time(const Measurement& timed) { return timed.is_unread && timed.error != kNotReady; }

bool restarts(const Measurement& timed) {
  return matters(timed.whole - timed.span, 2, 0.1, timed.length);
}

/// Events on the stream of some work cannot read less than that work took.
bool reads_under_its_work(const Measurement& timed) {
  return is_events(timed) && !timed.is_unread && !timed.is_borrowed &&
         matters(timed.span - timed.read, 10, 0.25, timed.read);
}

bool misses_work(const Measurement& timed) {
  return reads_under_its_work(timed) &&
         (!timed.fits_one_stream || (is_far_short(timed) && !timed.is_timed_apart));
}

bool is_mostly_idle(const Measurement& timed) {
  return timed.pieces > 0 && matters(timed.idle, 4, 0.5, timed.length) &&
         !reads_under_its_work(timed);
}

/// A launch and a wait cost some microseconds, so more time than that is the host's own work. One
/// launch must be far shorter than that cost, since a timer cannot do without its one wait.
bool waits_for_each(const Measurement& timed) {
  constexpr Duration kLongestRoundTrip{60};
  const bool is_loop = timed.pieces >= 8;
  return times_one_warm_kernel(timed) && (is_loop || (timed.is_repeated && !is_events(timed))) &&
         5 * timed.waits >= 4 * timed.pieces && !overhangs(timed) && !has_backlog(timed) &&
         !timed.has_graph && timed.length - timed.busy < timed.pieces * kLongestRoundTrip &&
         timed.busy < (is_loop ? 2.0 / 3 : 0.25) * timed.length;
}

/// Events around several kinds of work are more likely meant to time the whole, with the host's
/// part.
bool times_the_launch(const Measurement& timed) {
  return times_one_warm_kernel(timed) && is_mostly_idle(timed) && !waits_for_each(timed) &&
         timed.idle >= (timed.is_repeated ? 2.0 / 3 : 0.85) * timed.length;
}

bool misses_capture(const Measurement& timed) { return matters(timed.escaped, 1, 0.1, timed.busy); }

bool differs_from_wall(const Measurement& timed) {
  return timed.means == TimerSource::processor_clock &&
         matters(std::chrono::abs(timed.length - timed.read), 50, 0.2, timed.length);
}

bool stands_still(const Measurement& timed) {
  // Some systems count processor time in steps of up to 10 ms.
  const bool may_be_coarse = std::fmod(timed.read.count(), 1000) == 0;
  return differs_from_wall(timed) && !overhangs(timed) &&
         matters(timed.length - timed.read, may_be_coarse ? 10'000 : 50, 0.3, timed.length);
}

bool runs_blocking(const Measurement& timed) {
  return timed.is_launch_blocking && timed.has_kernel;
}

/// It takes away every overlap, and adds a wait to each launch.
bool is_slowed_by_blocking(const Measurement& timed) {
  return runs_blocking(timed) && (timed.streams > 1 || timed.pieces > 2 ||
                                  timed.length - timed.start_up > 1.05 * timed.busy);
}

bool runs_debug_code(const Measurement& timed) { return timed.debug_kernel != 0; }

/// One kernel, run again and again on data that fits, and fast enough to be bound by memory.
bool stays_in_cache(const Measurement& timed) {
  constexpr double kBytesInAMicrosecond = 250'000;
  constexpr Bytes kSmallestPool{2 * kMi};  // PyTorch takes this much for any tensor.
  constexpr Duration kShortest{2.5};
  return times_kernels(timed) && timed.has_one_kind && timed.cached > kSmallestPool &&
         timed.busy >= timed.pieces * kShortest && (timed.is_repeated || timed.pieces >= 3) &&
         timed.cached.value() * static_cast<double>(timed.pieces) >=
             kBytesInAMicrosecond * timed.busy.count();
}

bool precedes_its_work(const Measurement& timed) { return timed.deferral != Deferral::none; }

bool holds_profiler(const Measurement& timed) {
  return timed.is_profiled && timed.has_kernel && !covers_everything(timed);
}

bool times_empty_kernel(const Measurement& timed) { return timed.is_empty && times_kernels(timed); }

bool does_less_than_warm_up(const Measurement& timed) {
  return timed.warm_up > Duration{} && times_kernels(timed);
}

bool shares_gpu(const Measurement& timed) { return timed.sharing == Sharing::busy; }

/// The first calls after a pause are slow, which shows only in a short measurement.
bool follows_idle_spell(const Measurement& timed) {
  return times_kernels(timed) && timed.is_repeated &&
         timed.idle_before >= std::chrono::milliseconds(20) &&
         timed.length < std::chrono::milliseconds(2) &&
         matters(timed.length - timed.busy, 25, 0.15, timed.length);
}

/// One buffer of zeros among several is often a fresh output.
bool runs_on_zeros(const Measurement& timed) {
  const auto [buffers, zero] = timed.zeros;
  constexpr Duration kLongEnoughToDrawPower{20};
  return times_kernels(timed) && timed.busy >= timed.pieces * kLongEnoughToDrawPower && zero > 0 &&
         (zero == buffers || (zero > 1 && 2 * zero > buffers));
}

/// Tracing adds a microsecond or two to each launch and to each node of a graph.
bool is_slowed_by_tracing(const Measurement& timed) {
  constexpr Duration kShort{10};
  return timed.nodes >= 8 && timed.span < timed.nodes * kShort;
}

bool times_start_up(const Measurement& timed) {
  return times_kernels(timed) && !timed.is_profiled &&
         matters(timed.start_up, 50, 0.2, timed.covered);
}

bool leaves_work_out(const Measurement& timed) {
  return overhangs(timed) || timed.is_unread || reads_under_its_work(timed);
}

}  // namespace syncscope::trace
