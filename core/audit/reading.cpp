#include "core/audit/reading.h"

#include <algorithm>

namespace syncscope::audit {
namespace {

using std::chrono::microseconds;

Time first_call_of(const ThreadQueue* queue) { return queue->thread().calls.front().start; }

Time overlap_of(Time start, Time end, Time from, Time to) {
  return std::max(std::min(end, to) - std::max(start, from), Time{});
}

/// Such a call returns only when its copy, and so all that is before it in the stream, has ended.
bool waits_for_its_copy(const Queued& queued) {
  if (queued.last->kind == WorkKind::pageable_download) return true;
  return queued.call->kind == CallKind::copy &&
         (queued.last->kind == WorkKind::pageable_upload || queued.last->end <= queued.call->end);
}

/// Adds up the calls and the work of the threads that serve one bracket.
class BracketScan {
 public:
  BracketScan(Bracket bracket, bool has_lost_work)
      : from_(bracket.open->at), to_(bracket.close->at), has_lost_work_(has_lost_work) {
    reading_.start = from_;
    reading_.length = to_ - from_;
    reading_.read = std::max(bracket.close->value - bracket.open->value, Time{});
    reading_.is_processor_time = bracket.open->clock == wire::Clock::processor;
  }

  void add(const ThreadQueue& queue) {
    const std::span<const Queued> queued = queue.queued_between(from_, to_);
    for (const Queued& one : queued) add_queued(one);
    const std::span<const Call> calls = queue.calls_between(from_, to_);
    std::size_t launches = 0;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      add_call(queue, calls[i], i + 1 < calls.size() ? &calls[i + 1] : nullptr);
      if (calls[i].kind == CallKind::launch && calls[i].error == 0) ++launches;
    }
    // A launch with no work is otherwise one that was captured into a graph.
    if (has_lost_work_ && launches > queued.size()) reading_.lacks_end = true;
    add_earlier(queue);
  }

  void add_earlier(const ThreadQueue& queue) {
    const Work* const kernel = queue.pending_at(from_);
    if (kernel && (!earlier_ || kernel->end > earlier_->end)) earlier_ = kernel;
  }

  bool has_work() const { return first_ || reading_.lacks_end || reading_.has_failed_launch; }

  Reading finish() {
    reading_.covered = reading_.length;
    reading_.host_tail = std::max(to_ - last_call_end_, Time{});
    if (first_) measure_work();
    if (first_ && earlier_) measure_backlog();
    return reading_;
  }

 private:
  void add_queued(const Queued& queued) {
    reading_.has_kernel = reading_.has_kernel || queued.has_kernel;
    if (!queued.last->has_ended()) {
      reading_.lacks_end = true;
      return;
    }
    if (!first_ || queued.start < first_->start) first_ = &queued;
    if (!last_ || queued.last->end > last_->last->end) last_ = &queued;
    if (waits_for_its_copy(queued)) add_wait(*queued.call);
    const Time length = queued.last->end - queued.last->start;
    if (queued.last->end <= to_ || length < longest_late_) return;
    longest_late_ = length;
    reading_.late_work = queued.last->name;
  }

  void add_wait(const Call& call) {
    last_wait_ = std::max(last_wait_, call.start);
    reading_.blocked += call.end - call.start;
  }

  void add_call(const ThreadQueue& queue, const Call& call, const Call* next) {
    last_call_end_ = std::max(last_call_end_, call.end);
    if (call.kind == CallKind::wait) add_wait(call);
    if (call.kind == CallKind::launch && call.error != 0) reading_.has_failed_launch = true;
    if (call.kind == CallKind::allocation) {
      reading_.allocation += own_time(queue, call, next);
    } else if (call.kind == CallKind::audit) {
      add_driver_start(call, next);
    } else if (call.kind == CallKind::start_up || call.kind == CallKind::load || call.loads_code) {
      reading_.start_up += own_time(queue, call, next);
    }
    // Asking for a context that exists takes microseconds.
    if (call.kind == CallKind::start_up && call.end - call.start > microseconds(1000))
      reading_.cold = call.end - from_;
  }

  /// The driver starts the audit, and goes on starting until the next call can begin. A moment
  /// before that went on loading the driver; a longer time is the program's own.
  void add_driver_start(const Call& audit, const Call* next) {
    const Time starting = (next ? next->start : audit.end) - audit.start;
    const Time before = audit.start - from_;
    reading_.start_up += starting + (before < starting / 10 ? before : Time{});
  }

  Time own_time(const ThreadQueue& queue, const Call& call, const Call* next) {
    Time own = call.end - call.start;
    // Freeing memory and loading code wait for the GPU, which is not their own cost.
    if (const Work* const kernel = queue.pending_at(call.start); kernel && kernel->end < call.end) {
      own = call.end - kernel->end;
      last_wait_ = std::max(last_wait_, call.start);
    }
    // The call that needs a context creates it, in a call of its own.
    if (next && next->kind == CallKind::start_up)
      own -= std::min(own, overlap_of(next->start, next->end, call.start, call.end));
    return own;
  }

  /// JAX waits on another thread, and some programs watch a flag in mapped memory. Either shows as
  /// a long silence that ends just after the work does.
  bool is_woken_by_its_work() const {
    const Time end = last_->last->end;
    const Time silence = end - last_call_end_;
    return end <= to_ && silence > microseconds(200) && to_ - end < silence / 2;
  }

  void measure_work() {
    reading_.has_waited = last_wait_ >= last_->call->start || is_woken_by_its_work();
    // The GPU's times are carried over to the host's clock, with an error of microseconds.
    const Time tolerance = microseconds(reading_.has_waited ? 50 : 2);
    const Time end = last_->last->end;
    // A pageable upload returns once it is staged. The little that is left is no fault.
    const bool is_staged =
        last_->call->kind == CallKind::copy && last_->last->kind == WorkKind::pageable_upload;
    if (end <= to_ + tolerance || is_staged) return;
    reading_.overhang = end - to_;
    const Time queued_for = std::max(first_->start - first_->call->end, Time{});
    reading_.covered = std::max<Duration>(end - from_ - queued_for, reading_.length);
  }

  /// Work that starts just as an earlier kernel ends was waiting for it.
  void measure_backlog() {
    const Time waited = overlap_of(from_, earlier_->end, first_->call->start, to_);
    const Time gap = first_->start - earlier_->end;
    if (gap < -microseconds(2) || gap > microseconds(300) + waited / 5 || !reading_.has_waited)
      return;
    reading_.backlog = waited;
    reading_.earlier_kernel = earlier_->name;
  }

  Time from_;
  Time to_;
  bool has_lost_work_;
  Reading reading_;
  const Queued* first_ = nullptr;
  const Queued* last_ = nullptr;
  const Work* earlier_ = nullptr;
  Time last_wait_ = Time::min();
  Time last_call_end_{};
  Time longest_late_{};
};

}  // namespace

ReadingMeter::ReadingMeter(const ProcessTrace& process, const std::vector<ThreadQueue>& queues,
                           const std::vector<Site>& own_frames)
    : own_frames_(own_frames),
      has_lost_work_(!process.notices.contains(Notice::finished) ||
                     process.notices.contains(Notice::work_lost) || process.is_cut_short) {
  for (const ThreadQueue& queue : queues) {
    if (queue.queued().empty()) continue;
    // PyTorch runs a backward pass on a thread of its own, while the caller waits.
    const bool is_delegate = queue.thread().name.starts_with("pt_autograd");
    (is_delegate ? delegates_ : by_first_call_).push_back(&queue);
  }
  std::ranges::stable_sort(by_first_call_, {}, first_call_of);
}

/// Another thread's work counts only if that thread lives within the bracket, or is a delegate.
std::vector<const ThreadQueue*> ReadingMeter::helpers_of(const ThreadQueue& queue, Time from,
                                                         Time to) {
  std::vector<const ThreadQueue*> helpers;
  if (queue.launches_between(from, to)) helpers = delegates_;
  for (auto other = std::ranges::lower_bound(by_first_call_, from, {}, first_call_of);
       other != by_first_call_.end() && first_call_of(*other) < to; ++other, --steps_left_) {
    if ((*other)->thread().calls.back().end <= to) helpers.push_back(*other);
  }
  std::erase(helpers, &queue);
  return helpers;
}

bool ReadingMeter::holds_timers(Bracket bracket) {
  int reads = 0;
  for (const Read* read = bracket.open + 1; read < bracket.close && reads < 2; ++read) {
    if (!own_frames_[read->site].empty() && !read->is_no_timer) ++reads;
    --steps_left_;
  }
  return reads == 2;
}

std::optional<Reading> ReadingMeter::measure(const ThreadQueue& queue, Bracket bracket) {
  if (is_exhausted()) return std::nullopt;
  const Time from = bracket.open->at;
  const Time to = bracket.close->at;
  BracketScan scan(bracket, has_lost_work_);
  scan.add(queue);
  const bool has_own_work = scan.has_work();
  steps_left_ -= std::ssize(queue.calls_between(from, to));
  for (const ThreadQueue* helper : helpers_of(queue, from, to)) {
    scan.add(*helper);
    steps_left_ -= std::ssize(helper->calls_between(from, to)) + 10;
  }
  if (!scan.has_work()) return std::nullopt;
  for (const ThreadQueue* delegate : delegates_) scan.add_earlier(*delegate);
  steps_left_ -= std::ssize(delegates_);
  Reading reading = scan.finish();
  reading.is_borrowed = !has_own_work;
  reading.holds_timers = holds_timers(bracket);
  return reading;
}

}  // namespace syncscope::audit
