#include "core/timeline/listed_spans.h"

#include <algorithm>
#include <numeric>

#include "core/timeline/timeline_index.h"

namespace syncscope::trace {
namespace {

Time first_featured(const TimelineIndex& index) {
  Time first = Time::max();
  for (std::size_t block = 0; block < index.block_count(); ++block) {
    const BlockSummary& summary = index.summary(block);
    for (const LabelTotal& total : summary.totals) {
      const SpanLabel& label = index.timeline().labels[total.label];
      if ((label.kind == SpanKind::timer && label.tone == Tone::bad) ||
          (label.kind == SpanKind::step && !label.tone))
        first = std::min(first, summary.counted.from);
    }
  }
  return first == Time::max() ? Time::min() : first;
}

std::size_t size_of_block(const BlockSummary& summary) {
  std::size_t size = 0;
  for (const LabelTotal& total : summary.totals) size += total.count;
  return size;
}

}  // namespace

SpanList listed_spans(const Timeline& timeline, std::size_t most) {
  const TimelineIndex index(timeline);
  std::vector<std::size_t> blocks(index.block_count());
  std::iota(blocks.begin(), blocks.end(), 0);
  std::ranges::stable_sort(blocks, {},
                           [&](std::size_t block) { return index.summary(block).counted.from; });
  std::size_t left = 0;
  for (const std::size_t block : blocks) left += size_of_block(index.summary(block));
  SpanList list{.is_whole = left <= most};
  const Time featured = first_featured(index);
  for (const std::size_t block : blocks) {
    const std::size_t later = std::exchange(left, left - size_of_block(index.summary(block)));
    if (later > most && index.summary(block).counted.to < featured) continue;
    if (list.spans.size() >= most) break;
    const TimelineIndex::Spans spans = index.spans(block);
    for (int call = -1; const PackedSpan& span : *spans) {
      const SpanLabel& label = timeline.labels[span.label];
      if (index.labels()[span.label].is_call()) call = static_cast<int>(list.spans.size());
      list.spans.push_back(
          {{label.kind, index.name_of(span), span.start, span.end, static_cast<int>(label.lane),
            label.kind == SpanKind::work ? call : -1,
            label.location ? std::optional(label.location->text) : std::nullopt, label.tone},
           &label});
    }
  }
  return list;
}

}  // namespace syncscope::trace
