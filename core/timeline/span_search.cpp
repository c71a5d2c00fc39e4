#include "core/timeline/span_search.h"

#include <algorithm>

namespace syncscope::trace {
namespace {

template <class Visit>
void visit_block(const TimelineIndex& index, std::size_t block, Visit visit) {
  const TimelineIndex::Spans spans = index.spans(block);
  for (std::size_t at = 0; at < spans->size(); ++at) visit((*spans)[at], at);
}

std::vector<std::size_t> blocks_meeting(const SpanSet& set, Window window) {
  std::vector<std::size_t> blocks;
  for (const SpanSet::Part& part : set.parts()) {
    if (meet(part.extent, window) && (blocks.empty() || blocks.back() != part.block))
      blocks.push_back(part.block);
  }
  return blocks;
}

}  // namespace

SpanSet::SpanSet(const TimelineIndex& index, const std::function<bool(const SpanLabel&)>& wanted) {
  for (const SpanLabel& label : index.timeline().labels) labels_.push_back(wanted(label) ? 1 : 0);
  for (std::size_t block = 0; block < index.block_count(); ++block) {
    const BlockSummary& summary = index.summary(block);
    const auto first = static_cast<std::ptrdiff_t>(parts_.size());
    for (const LabelTotal& total : summary.totals) {
      if (labels_[total.label] == 0) continue;
      size_ += total.count;
      const TrackId track = index.labels()[total.label].own;
      const auto own = std::ranges::find(summary.tracks, track, &TrackSummary::track);
      if (own != summary.tracks.end() &&
          std::ranges::count(parts_.begin() + first, parts_.end(), track, &Part::track) == 0)
        parts_.push_back({block, track, own->extent});
    }
  }
}

std::optional<FoundSpan> span_near(const TimelineIndex& index, TrackId track, Time time,
                                   Time slack) {
  // From far away, many blocks lie under one pixel.
  constexpr int kMostBlocks = 4;
  std::optional<FoundSpan> nearest;
  std::pair best(slack, Time::max());
  for (const Time reach : {Time{}, slack}) {
    for (std::size_t block = 0, seen = 0; block < index.block_count() && seen < kMostBlocks;
         ++block) {
      const std::vector<TrackSummary>& tracks = index.summary(block).tracks;
      const auto own = std::ranges::find(tracks, track, &TrackSummary::track);
      if (own == tracks.end() || !meet(own->extent, {time - reach, time + reach})) continue;
      ++seen;
      visit_block(index, block, [&](const PackedSpan& span, std::size_t at) {
        const std::pair distance(std::max({span.start - time, time - span.end, Time{}}),
                                 span.length());
        if (distance >= best || index.labels()[span.label].own != track) return;
        best = distance;
        nearest = {span, block, at};
      });
    }
    if (nearest) break;
  }
  return nearest;
}

std::optional<FoundSpan> neighbour_of(const TimelineIndex& index, const SpanSet& set,
                                      const FoundSpan& from, bool is_later) {
  // Negated for a search backwards.
  const std::int64_t sign = is_later ? 1 : -1;
  const auto place_of = [&](Time start, std::size_t block, std::size_t at) {
    return std::tuple(sign * start, sign * static_cast<std::int64_t>(block),
                      sign * static_cast<std::int64_t>(at));
  };
  const auto soonest_in = [&](const SpanSet::Part& part) {
    return is_later ? part.extent.from : -part.extent.to;
  };
  std::vector<SpanSet::Part> parts;
  std::ranges::copy_if(set.parts(), std::back_inserter(parts), [&](const SpanSet::Part& part) {
    return is_later ? part.extent.to >= from.start : part.extent.from <= from.start;
  });
  std::ranges::sort(parts, {}, soonest_in);
  const auto origin = place_of(from.start, from.block, from.index);
  std::optional<FoundSpan> best;
  for (const SpanSet::Part& part : parts) {
    if (best && soonest_in(part) > sign * best->start) break;
    visit_block(index, part.block, [&](const PackedSpan& span, std::size_t at) {
      if (!set.holds(span.label)) return;
      const auto place = place_of(span.start, part.block, at);
      if (place > origin && (!best || place < place_of(best->start, best->block, best->index)))
        best = {span, part.block, at};
    });
  }
  return best;
}

std::vector<FoundSpan> sample_spans(const TimelineIndex& index, const SpanSet& set, Window window) {
  const std::vector<std::size_t> blocks = blocks_meeting(set, window);
  const std::size_t taken = std::min(blocks.size(), kMostSampledBlocks);
  std::vector<FoundSpan> found;
  for (std::size_t i = 0; i < taken; ++i) {
    const std::size_t block = blocks[(2 * i + 1) * blocks.size() / (2 * taken)];
    visit_block(index, block, [&](const PackedSpan& span, std::size_t at) {
      if (set.holds(span.label) && window.holds(span.start)) found.push_back({span, block, at});
    });
  }
  return found;
}

std::optional<FoundSpan> call_of(const TimelineIndex& index, const FoundSpan& work) {
  if (index.labels()[work.label].kind != SpanKind::work) return {};
  const TimelineIndex::Spans spans = index.spans(work.block);
  for (std::size_t at = work.index; at-- > 0;) {
    if (index.labels()[(*spans)[at].label].is_call())
      return FoundSpan{(*spans)[at], work.block, at};
  }
  return {};
}

std::vector<FoundSpan> work_of(const TimelineIndex& index, const FoundSpan& call) {
  std::vector<FoundSpan> work;
  if (!index.labels()[call.label].is_call()) return work;
  const TimelineIndex::Spans spans = index.spans(call.block);
  for (std::size_t at = call.index + 1; at < spans->size() && (*spans)[at].is_on_gpu; ++at) {
    if (index.labels()[(*spans)[at].label].kind == SpanKind::work)
      work.push_back({(*spans)[at], call.block, at});
  }
  return work;
}

std::optional<Time> time_covered(const TimelineIndex& index, SpanKind kind, Window window) {
  constexpr std::size_t kMostBlocks = 16;
  const SpanSet set(index, [&](const SpanLabel& label) { return label.kind == kind; });
  const std::vector<std::size_t> blocks = blocks_meeting(set, window);
  if (blocks.size() > kMostBlocks) return {};
  std::vector<Window> parts;
  for (const std::size_t block : blocks) {
    visit_block(index, block, [&](const PackedSpan& span, std::size_t) {
      if (set.holds(span.label)) parts.push_back({span.start, std::min(span.end, window.to)});
    });
  }
  std::ranges::sort(parts, {}, &Window::from);
  Time covered{};
  for (Time reached = window.from; const Window& part : parts) {
    covered += std::max(part.to - std::max(part.from, reached), Time{});
    reached = std::max(reached, part.to);
  }
  return covered;
}

}  // namespace syncscope::trace
