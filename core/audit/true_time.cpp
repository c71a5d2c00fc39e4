#include "core/audit/true_time.h"

#include <algorithm>

#include "core/audit/timer_symptoms.h"

namespace syncscope::trace {
namespace {

/// The work that should have run did not, or ran slower than it would alone.
bool hides_its_truth(const Measurement& timed) {
  return timed.pieces == 0 || timed.lacks_end || timed.has_failed_launch || misses_capture(timed) ||
         runs_debug_code(timed) || is_slowed_by_blocking(timed) || precedes_its_work(timed) ||
         holds_profiler(timed) || times_empty_kernel(timed) || does_less_than_warm_up(timed) ||
         timed.sharing != Sharing::none;
}

/// Less what it should not hold, and with what it leaves out.
std::optional<Duration> corrected(const Measurement& timed) {
  Duration truth = timed.covered;
  if (has_backlog(timed)) {
    truth -= timed.backlog;
    // After a long wait a processor's caches are cold, which can double a short stretch of its
    // work.
    if (timed.pieces > 1 && truth < Duration{1000} && timed.busy < truth / 2) return std::nullopt;
  }
  if (times_allocation(timed)) truth -= timed.allocation;
  if (!times_start_up(timed)) return std::max(truth, Duration{});
  // A first call has costs that no trace shows, so what is left counts only if its work explains
  // it.
  truth -= timed.start_up;
  if (timed.busy < Duration{1000} || std::chrono::abs(truth - timed.busy) > 0.1 * timed.busy)
    return std::nullopt;
  return std::max(truth, timed.busy);
}

}  // namespace

std::optional<Duration> truth_of(const Measurement& timed) {
  if (hides_its_truth(timed)) return std::nullopt;
  if (waits_for_each(timed) || (times_the_launch(timed) && !timed.has_graph)) return timed.busy;
  if (is_slowed_by_tracing(timed)) return std::nullopt;
  if (restarts(timed)) return timed.whole;
  if (times_the_launch(timed)) return timed.busy;
  if (timed.is_unread || misses_work(timed)) return timed.span;
  if (timed.covered > timed.length || has_backlog(timed) || times_allocation(timed) ||
      times_start_up(timed))
    return corrected(timed);
  // A timer of the host's work has no true time that the GPU could give.
  const bool is_one_stretch = timed.has_kernel && timed.busy >= 0.8 * timed.span;
  return matters(timed.length - timed.span, is_one_stretch ? 200 : 20, 0.25, timed.length)
             ? std::nullopt
             : std::optional(timed.span);
}

}  // namespace syncscope::trace
