#include "core/timeline/timeline_writer.h"

#include <algorithm>
#include <numeric>

namespace syncscope::trace {
namespace {

/// Packs a list of spans, each call with its work.
class ListPacker {
 public:
  explicit ListPacker(const Timeline& list) : list_(list), overlaps_(list.spans.size()) {
    std::vector<Window> work;
    for (const Span& span : list.spans) {
      if (span.kind == SpanKind::work) work.push_back(window_of(span));
    }
    const std::vector<Time> overlaps = overlaps_among(work);
    for (std::size_t i = 0, next = 0; i < list.spans.size(); ++i) {
      if (list.spans[i].kind == SpanKind::work) overlaps_[i] = overlaps[next++];
    }
  }

  Timeline pack() && {
    std::multimap<std::size_t, std::size_t> work_by_call;
    for (std::size_t i = 0; i < list_.spans.size(); ++i) {
      const Span& span = list_.spans[i];
      if (span.kind != SpanKind::work) continue;
      const auto cause = static_cast<std::size_t>(span.cause);
      if (cause < list_.spans.size() && is_call(list_.spans[cause])) {
        work_by_call.emplace(cause, i);
      } else {
        writer_.add(packed_span(i));
      }
    }
    writer_.flush();
    for (std::size_t i = 0; i < list_.spans.size(); ++i) {
      const Span& span = list_.spans[i];
      if (span.kind == SpanKind::work) continue;
      writer_.add(packed_span(i));
      for (auto [work, end] = work_by_call.equal_range(i); work != end; ++work)
        writer_.add(packed_span(work->second));
      writer_.end_call(Time::min());
    }
    writer_.flush();
    writer_.timeline().processes = {""};
    return std::move(writer_.timeline());
  }

 private:
  static bool is_call(const Span& span) {
    return span.kind == SpanKind::call || span.kind == SpanKind::blocked;
  }

  static Window window_of(const Span& span) {
    const auto rounded = [](Duration time) {
      constexpr double kMostMicroseconds = 1e13;
      return std::chrono::round<Time>(std::abs(time.count()) < kMostMicroseconds ? time
                                                                                 : Duration{});
    };
    return {rounded(span.start), std::max(rounded(span.start), rounded(span.end))};
  }

  PackedSpan packed_span(std::size_t index) {
    const Span& span = list_.spans[index];
    const bool is_work = span.kind == SpanKind::work;
    const SpanKind kind = is_work || is_call(span) ? span.kind : SpanKind::timer;
    const LaneKind lane = is_work         ? LaneKind::stream
                          : is_call(span) ? LaneKind::thread
                                          : LaneKind::timers;
    const std::size_t number = lane == LaneKind::timers ? 0 : static_cast<std::size_t>(span.stream);
    const auto key = keys_.try_emplace({kind, number, span.name, span.tone}, keys_.size()).first;
    const std::uint32_t label = writer_.label(key->second, [&] {
      if (is_work) writer_.lane({LaneKind::gpu});
      return SpanLabel{kind, writer_.lane({.kind = lane, .number = number}), span.name,
                       span.location ? std::optional(Location{*span.location}) : std::nullopt,
                       span.tone};
    });
    const Window time = window_of(span);
    return {time.from, time.to, overlaps_[index], 0, label, is_work};
  }

  const Timeline& list_;
  std::vector<Time> overlaps_;
  std::map<std::tuple<SpanKind, std::size_t, std::string, std::optional<Tone>>, std::uint64_t>
      keys_;
  TimelineWriter writer_{Time{}};
};

}  // namespace

std::size_t TimelineWriter::lane(const TimelineLane& wanted) {
  const auto [known, is_new] =
      lanes_.try_emplace({wanted.kind, wanted.process, wanted.number, wanted.depth, wanted.name},
                         timeline_.lanes.size());
  if (is_new) timeline_.lanes.push_back(wanted);
  return known->second;
}

void TimelineWriter::add(PackedSpan span) {
  constexpr Time kLongestRun = std::chrono::hours(24 * 30);
  if (!std::exchange(has_origin_, true) && std::chrono::abs(span.start - origin_) > kLongestRun)
    origin_ = span.start;
  span.end = std::max(span.start, span.end) - origin_;
  span.start -= origin_;
  spans_.push_back(span);
  if (spans_.size() == kMostSpansInBlock) pack();
}

void TimelineWriter::end_block(Time end) {
  constexpr std::size_t kMostWithAsides = 1 << 16;
  if (!std::exchange(are_asides_sorted_, true)) {
    std::ranges::reverse(asides_);
    if (!std::ranges::is_sorted(asides_, std::greater(), &PackedSpan::end))
      std::ranges::stable_sort(asides_, std::greater(), &PackedSpan::end);
  }
  for (; !asides_.empty() && asides_.back().end <= end; asides_.pop_back()) {
    if (spans_.size() >= kMostWithAsides) pack();
    add(asides_.back());
  }
  pack();
}

void TimelineWriter::pack() {
  if (!spans_.empty() && !is_full())
    size_ = size_ + Bytes{timeline_.blocks.emplace_back(pack_spans(spans_)).bytes->size()};
  spans_.clear();
}

std::vector<Time> overlaps_among(std::span<const Window> stretches) {
  std::vector<std::uint32_t> order(stretches.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(stretches, {}, &Window::from))
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return stretches[index].from; });
  std::vector<Time> overlaps(stretches.size());
  for (Time reach = Time::min(); const std::uint32_t index : order) {
    const Window& one = stretches[index];
    overlaps[index] = std::clamp(reach, one.from, one.to) - one.from;
    reach = std::max(reach, one.to);
  }
  return overlaps;
}

Timeline packed(Timeline timeline) {
  if (timeline.spans.empty()) return timeline;
  Timeline result = ListPacker(timeline).pack();
  result.id = std::move(timeline.id);
  result.title = std::move(timeline.title);
  result.source = std::move(timeline.source);
  return result;
}

}  // namespace syncscope::trace
