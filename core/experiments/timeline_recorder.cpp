#include "core/experiments/timeline_recorder.h"

#include <algorithm>
#include <map>
#include <span>

#include "core/model/errors.h"

namespace syncscope {
namespace {

template <class Key>
int lane_of(std::vector<Key>& lanes, Key key) {
  if (std::ranges::count(lanes, key) == 0) lanes.push_back(key);
  return static_cast<int>(std::ranges::find(lanes, key) - lanes.begin());
}

}  // namespace

TimelineRecorder::TimelineRecorder(Device& device, Stream& stream, const Action& warm_up)
    : device_(device), origin_(device.make_event()) {
  try {
    tracer_ = device.start_tracing(Tracing::work_and_calls);
  } catch (const PointError& error) {
    if (error.status() != Status::unsupported) throw;
  }
  stream.record(*origin_);
  warm_up();
  stream.synchronize();
  // The event is stamped between the call and the wake-up, which ties the two clocks together.
  const Duration queued = device.now();
  stream.record(*origin_);
  stream.synchronize();
  origin_time_ = (queued + device.now()) / 2;
}

void TimelineRecorder::host_span(SpanKind kind, const std::string& name, const Action& action) {
  const std::size_t index = spans_.size();
  spans_.push_back({kind, name});
  spans_[index].start = device_.now();
  action();
  spans_[index].end = device_.now();
}

void TimelineRecorder::event_span(Span span, Stream& stream, const Action& action) {
  Pending pending{std::move(span), device_.make_event(), device_.make_event(), &stream};
  pending.queued = device_.now();
  stream.record(*pending.start);
  action();
  stream.record(*pending.end);
  pending_.push_back(std::move(pending));
}

void TimelineRecorder::wait_for(Stream& stream) {
  stream.synchronize();
  waits_.push_back({&stream, pending_.size(), device_.now()});
}

void TimelineRecorder::call_with_work(SpanKind kind, const std::string& name, Stream& stream,
                                      const Action& call, const Action& then) {
  const Span work{.kind = SpanKind::work,
                  .name = name,
                  .stream = lane_of<const Stream*>(streams_, &stream),
                  .cause = static_cast<int>(spans_.size())};
  host_span(kind, name, [&] {
    tracer_ ? call() : event_span(work, stream, call);
    then();
  });
}

void TimelineRecorder::queue(const std::string& name, Stream& stream, const Action& call) {
  call_with_work(SpanKind::call, name, stream, call, [] {});
}

void TimelineRecorder::queue_and_wait(const std::string& name, Stream& stream, const Action& call) {
  call_with_work(SpanKind::blocked, name, stream, call, [&] { wait_for(stream); });
}

void TimelineRecorder::synchronize(Stream& stream) {
  host_span(SpanKind::blocked, "synchronise", [&] { wait_for(stream); });
}

void TimelineRecorder::host_timer(const std::string& name, const Action& timed) {
  host_span(SpanKind::timer, name, timed);
}

void TimelineRecorder::event_timer(const std::string& name, Stream& stream, const Action& timed) {
  event_span({SpanKind::timer, name}, stream, timed);
}

void TimelineRecorder::add_traced_work() {
  std::map<Duration, int> calls;
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    if (spans_[i].kind != SpanKind::timer) calls[spans_[i].start] = static_cast<int>(i);
  }
  // The profiler's clock is tied to ours only to about this much.
  constexpr Duration kSlack{0.5};
  std::vector<int> lanes;
  const std::size_t first = spans_.size();
  Duration too_early{};
  for (TracedWork& work : tracer_->collect()) {
    const auto after = calls.upper_bound(work.issued.value_or(work.start) + kSlack);
    if (after == calls.begin()) continue;  // The warm-up.
    spans_.push_back({SpanKind::work, std::move(work.name), work.start, work.end,
                      lane_of(lanes, work.stream), std::prev(after)->second});
    too_early = std::max(too_early, std::prev(after)->first - work.start);
  }
  for (Span& span : std::span(spans_).subspan(first)) {
    span.start += too_early;
    span.end += too_early;
  }
}

/// On a busy host the first estimate can be out by milliseconds. But no event is stamped after a
/// wait for it has ended, nor before it was queued.
Duration TimelineRecorder::time_of_origin() const {
  Duration origin = origin_time_;
  for (const Wait& wait : waits_) {
    const auto before = std::span(pending_).first(wait.events_before);
    const auto last = std::find_if(before.rbegin(), before.rend(),
                                   [&](const Pending& one) { return one.stream == wait.stream; });
    if (last != before.rend()) origin = std::min(origin, wait.end - last->end->since(*origin_));
  }
  for (const Pending& pending : pending_)
    origin = std::max(origin, pending.queued - pending.start->since(*origin_));
  return origin;
}

/// A call that takes far longer than its fellows was waiting: for room in the queue, or for a copy.
void TimelineRecorder::mark_slow_calls() {
  Duration quickest = Duration::max();
  for (const Span& span : spans_) {
    if (span.kind == SpanKind::call) quickest = std::min(quickest, span.length());
  }
  for (Span& span : spans_) {
    if (span.kind == SpanKind::call && span.length() > 3 * quickest + Duration{40}) {
      span.kind = SpanKind::blocked;
    }
  }
}

Timeline TimelineRecorder::finish(const std::string& id, const std::string& title) {
  mark_slow_calls();
  if (tracer_) add_traced_work();
  const Duration origin = time_of_origin();
  for (Pending& pending : pending_) {
    Span& span = spans_.emplace_back(std::move(pending.span));
    span.start = origin + pending.start->since(*origin_);
    span.end = origin + pending.end->since(*origin_);
  }
  const Duration zero =
      spans_.empty() ? Duration{} : std::ranges::min(spans_, {}, &Span::start).start;
  for (Span& span : spans_) {
    for (Duration* time : {&span.start, &span.end}) {
      *time = std::chrono::round<std::chrono::nanoseconds>(*time - zero);
    }
  }
  return {id, title, tracer_ ? "CUPTI" : "events", std::move(spans_)};
}

}  // namespace syncscope
