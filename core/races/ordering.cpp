#include "core/races/ordering.h"

#include <algorithm>

namespace syncscope::races {

std::uint32_t Ordering::count_in(const Clock& clock, StreamId stream) {
  const auto found = std::ranges::lower_bound(clock, stream, {}, &Mark::stream);
  return found != clock.end() && found->stream == stream ? found->count : 0;
}

std::uint32_t Ordering::known(StreamId of, StreamId to) const {
  return std::max(streams_[of].waited_for, count_in(streams_[to].clock, of));
}

std::uint64_t Ordering::all_known(StreamId to) const {
  std::uint64_t all = all_waited_for_;
  for (const Mark& mark : streams_[to].clock)
    all += mark.count - std::min(mark.count, streams_[mark.stream].waited_for);
  return all;
}

void Ordering::join(Clock& clock, const Clock& other) const {
  for (const Mark& mark : other) {
    if (is_before(mark, kHost)) continue;
    const auto at = std::ranges::lower_bound(clock, mark.stream, {}, &Mark::stream);
    if (at == clock.end() || at->stream != mark.stream) {
      clock.insert(at, mark);
    } else {
      at->count = std::max(at->count, mark.count);
    }
  }
}

/// The legacy default stream and the blocking streams of its context wait for each other.
void Ordering::join_implicitly(const Stream& stream, Clock& clock) const {
  using enum wire::StreamKind;
  if (stream.kind == non_blocking) return;
  for (const StreamId id : busy_) {
    const Stream& other = streams_[id];
    if (other.context == stream.context &&
        other.kind == (stream.kind == legacy ? blocking : legacy))
      join(clock, other.clock);
  }
}

Ordering::Clock& Ordering::next_on(StreamId id) {
  Stream& stream = streams_[id];
  if (stream.clock.empty() && std::ranges::count(busy_, id) == 0) busy_.push_back(id);
  join_implicitly(stream, stream.clock);
  return stream.clock;
}

void Ordering::wait_for(const Clock& clock) {
  for (const Mark& mark : clock) {
    std::uint32_t& waited_for = streams_[mark.stream].waited_for;
    all_waited_for_ += std::max(waited_for, mark.count) - waited_for;
    waited_for = std::max(waited_for, mark.count);
  }
  std::erase_if(busy_, [&](StreamId id) {
    std::erase_if(streams_[id].clock, [&](Mark mark) { return is_before(mark, kHost); });
    return streams_[id].clock.empty();
  });
}

void Ordering::add(const Action& action) {
  using enum wire::OpKind;
  if (action.stream >= streams_.size()) streams_.resize(action.stream + 1);
  Stream& stream = streams_[action.stream];
  Clock waited;
  if (action.count != 0) join(next_on(action.stream), {{action.stream, action.count}});
  if (action.kind == new_stream) {
    stream.kind = static_cast<wire::StreamKind>(action.flags);
    stream.context = action.handle;
  } else if (action.kind == record) {
    events_[action.handle] = next_on(action.stream);
  } else if (action.kind == stream_wait) {
    join(next_on(action.stream), events_[action.handle]);
  } else if (action.kind == wait_event) {
    waited = events_[action.handle];
  } else if (action.kind == wait_stream) {
    waited = stream.clock;
    if (stream.kind == wire::StreamKind::legacy) join_implicitly(stream, waited);
  } else if (action.kind == wait_context) {
    for (const StreamId id : busy_) {
      if (action.handle == 0 || streams_[id].context == action.handle)
        join(waited, streams_[id].clock);
    }
  }
  if (!waited.empty()) wait_for(waited);
}

}  // namespace syncscope::races
