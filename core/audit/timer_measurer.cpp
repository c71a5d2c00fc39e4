#include "core/audit/timer_measurer.h"

#include <algorithm>

namespace syncscope::trace {
namespace {

bool lives_within(const ThreadQueue& worker, const Use& use) {
  const std::vector<Call>& calls = worker.thread().calls;
  return calls.front().start >= use.from && calls.back().end <= use.to;
}

/// JAX downloads an array on a thread of its own, while the caller waits.
bool fetches_results(const ThreadQueue& worker, const ThreadQueue& caller, const Use& use) {
  const std::span<const Queued> own = caller.queued_between(use.from, use.to);
  return !own.empty() &&
         std::ranges::all_of(worker.queued_between(use.from, use.to), [&](const Queued& one) {
           return !one.has_kernel && one.call->start > own.back().call->start &&
                  one.last->has_ended() && one.last->end <= use.to;
         });
}

/// A worker that was given a job is quiet before it and after it, and the timer stops as it ends.
/// One that runs on its own keeps no such step.
bool works_in_step(const ThreadQueue& worker, const Use& use) {
  const std::span<const Call> job = worker.calls_between(use.from, use.to);
  const std::span<const Call> before = worker.calls_between(Time::min(), use.from);
  const std::span<const Call> after = worker.calls_between(use.to, Time::max());
  const Time tail = use.to - job.back().end;
  Time pauses{};
  for (std::size_t i = 1; i < job.size(); ++i) pauses += job[i].start - job[i - 1].end;
  const Time quiet = 2 * pauses / std::max<std::ptrdiff_t>(std::ssize(job) - 1, 1);
  return tail >= Time{} && tail < std::chrono::microseconds(300) + (use.to - use.from) / 10 &&
         (before.empty() ||
          (before.back().end <= use.from && job.front().start - before.back().end > quiet)) &&
         (after.empty() || after.front().start - job.back().end > quiet);
}

}  // namespace

TimerMeasurer::TimerMeasurer(const ProcessFacts& facts, const std::vector<ThreadQueue>& queues,
                             const std::vector<Site>& own_frames, const GpuSharing& sharing)
    : facts_(facts), sharing_(sharing), queues_(queues), own_frames_(own_frames) {
  for (const ThreadQueue& queue : queues) {
    is_timed_.emplace_back(queue.queued().size());
    if (queue.queued().empty()) {
      for (const Call& call : queue.thread().calls) {
        if (call.kind == CallKind::wait) wait_ends_.push_back(call.end);
      }
      continue;
    }
    (queue.is_delegate() ? delegates_ : workers_).push_back(&queue);
  }
  std::ranges::sort(wait_ends_);
}

/// Another thread's work counts if that thread is a delegate, lives within the timer, fetches its
/// results, or does the whole of the timer's work in step with it.
std::vector<TimerMeasurer::Helper> TimerMeasurer::helpers_of(const ThreadQueue& queue,
                                                             const Use& use, bool has_own_work) {
  std::vector<Helper> helpers;
  if (queue.launches_between(use.from, use.to)) {
    for (const ThreadQueue* delegate : delegates_) helpers.push_back({delegate});
  }
  steps_left_ -= std::ssize(workers_);
  for (const ThreadQueue* worker : workers_) {
    if (worker->queued_between(use.from, use.to).empty()) continue;
    const bool is_handed_over = !has_own_work && works_in_step(*worker, use);
    if (is_handed_over || lives_within(*worker, use) || fetches_results(*worker, queue, use))
      helpers.push_back({worker, is_handed_over});
  }
  std::erase_if(helpers, [&](const Helper& helper) { return helper.queue == &queue; });
  return helpers;
}

bool TimerMeasurer::holds_timers(const ThreadQueue& queue, const Use& use) {
  int reads = 0;
  for (const Read& read : queue.reads_between(use.from + Time{1}, use.to)) {
    --steps_left_;
    if (!own_frames_[read.site].empty() && !read.is_no_timer && ++reads == 2) return true;
  }
  return false;
}

/// A framework may wait on a thread of its own, and then wake the caller.
bool TimerMeasurer::is_awaited_elsewhere(const Measurement& timed, const Use& use) {
  const auto wait = std::ranges::lower_bound(wait_ends_, timed.work_end);
  return wait != wait_ends_.end() && *wait <= use.to;
}

void TimerMeasurer::note_as_timed(const ThreadQueue& queue, const Use& use) {
  const std::span<const Queued> queued = queue.queued_between(use.from, use.to);
  std::vector<bool>& flags = is_timed_[static_cast<std::size_t>(&queue - queues_.data())];
  std::fill_n(flags.begin() + (queued.data() - queue.queued().data()), queued.size(), true);
  steps_left_ -= std::ssize(queue.calls_between(use.from, use.to)) +
                 std::ssize(queue.reads_between(use.from, use.to)) + 10;
}

Deferral TimerMeasurer::deferral_of(const FoundTimer& timer, const Use& use) const {
  const auto launches_later = [&](const ThreadQueue& queue) {
    return queue.launches_between(use.to, Time::max());
  };
  const std::span<const Call> calls = queues_[timer.thread].calls_between(use.from, use.to);
  const bool is_captured = facts_.is_capturing(use.from, use.to) &&
                           std::ranges::count(calls, CallKind::launch, &Call::kind) > 0;
  const Deferral deferral = is_captured && use.read ? Deferral::capture : timer.deferral;
  return deferral != Deferral::none && std::ranges::any_of(queues_, launches_later)
             ? deferral
             : Deferral::none;
}

std::vector<Measurement> TimerMeasurer::waits_for_nothing(const FoundTimer& timer) const {
  constexpr Time kNoOtherWork = std::chrono::microseconds(100);
  const ThreadQueue& queue = queues_[timer.thread];
  std::vector<Measurement> measurements;
  for (std::size_t index = 0; index < timer.uses.size(); ++index) {
    const Use& use = timer.uses[index];
    const std::span<const Call> calls = queue.calls_between(use.from, use.to);
    const std::span<const Queued> next =
        queue.queued_between(use.to, index + 1 < timer.uses.size() ? timer.uses[index + 1].from
                                                                   : use.to + 10 * kNoOtherWork);
    if (calls.size() != 1 || calls.front().kind != CallKind::wait ||
        queue.pending_work_at(use.from) || use.to - use.from > kNoOtherWork || next.empty() ||
        !next.front().has_kernel ||
        std::ranges::any_of(queue.reads_between(use.to + Time{1}, next.front().call->start),
                            [&](const Read& read) { return !own_frames_[read.site].empty(); }) ||
        is_timed_[timer.thread][static_cast<std::size_t>(next.data() - queue.queued().data())])
      continue;
    MeasurementBuilder builder(facts_, timer.means, use);
    builder.add(queue);
    Measurement& timed = measurements.emplace_back(builder.finish());
    timed.use = index;
    timed.deferral = Deferral::unknown;
  }
  return 2 * measurements.size() > timer.uses.size() ? measurements : std::vector<Measurement>();
}

std::vector<TimerPart> TimerMeasurer::parts_of(const FoundTimer& timer, const Use& use) {
  const ThreadQueue& queue = queues_[timer.thread];
  MeasurementBuilder builder(facts_, timer.means, use);
  builder.add(queue);
  for (const Helper& helper : helpers_of(queue, use, builder.has_work()))
    builder.add(*helper.queue);
  for (const ThreadQueue* delegate : delegates_) builder.add_earlier(*delegate);
  builder.finish();
  return builder.parts();
}

std::optional<Measurement> TimerMeasurer::measure(const FoundTimer& timer, const Use& use) {
  if (is_exhausted()) return std::nullopt;
  const ThreadQueue& queue = queues_[timer.thread];
  MeasurementBuilder builder(facts_, timer.means, use);
  builder.add(queue);
  note_as_timed(queue, use);
  const bool has_own_work = builder.has_work();
  const std::vector<Helper> helpers = helpers_of(queue, use, has_own_work);
  for (const Helper& helper : helpers) {
    builder.add(*helper.queue);
    note_as_timed(*helper.queue, use);
  }
  const Deferral deferral = builder.has_work() && timer.deferral != Deferral::tracing
                                ? Deferral::none
                                : deferral_of(timer, use);
  if (!builder.has_work() && deferral == Deferral::none && use.read) return std::nullopt;
  for (const ThreadQueue* delegate : delegates_) builder.add_earlier(*delegate);
  steps_left_ -= std::ssize(delegates_);
  Measurement timed = builder.finish();
  timed.deferral = deferral;
  if (timed.has_kernel) timed.sharing = sharing_.during(use.from, std::max(use.to, timed.work_end));
  timed.is_borrowed = !has_own_work;
  timed.is_handed_over = std::ranges::any_of(helpers, &Helper::is_handed_over);
  timed.holds_timers = holds_timers(queue, use);
  timed.has_waited = timed.has_waited || is_awaited_elsewhere(timed, use);
  timed.is_repeated = timer.uses.size() >= 3;
  return timed;
}

std::pair<Duration, Duration> TimerMeasurer::work_and_untimed() const {
  std::pair<Duration, Duration> times;
  for (std::size_t thread = 0; thread < queues_.size(); ++thread) {
    for (std::size_t i = 0; const Queued& queued : queues_[thread].queued()) {
      const Duration time = queued.last->has_ended() ? queued.last->end - queued.start : Time{};
      times.first += time;
      if (!is_timed_[thread][i++]) times.second += time;
    }
  }
  return times;
}

}  // namespace syncscope::trace
