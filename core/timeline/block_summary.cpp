#include "core/timeline/block_summary.h"

#include <algorithm>

namespace syncscope::trace {
namespace {

class BlockSummariser {
 public:
  BlockSummariser(std::size_t block, std::span<const LabelTracks> labels)
      : block_(block), labels_(labels), slots_(labels.size()) {}

  BlockSummary summarise(std::span<const PackedSpan> spans) && {
    for (const PackedSpan& span : spans) count(span);
    for (const TrackSummary& track : summary_.tracks) bins_per_ns_.push_back(1 / track.bin_width());
    for (std::size_t index = 0; index < spans.size(); ++index) {
      PackedSpan span = spans[index];
      const Slot& slot = slots_[span.label];
      place(slot.own, span, index);
      if (labels_[span.label].kind != SpanKind::work) continue;
      span.start += span.overlap;
      place(slot.busy, span, index);
    }
    summary_.totals.shrink_to_fit();
    return std::move(summary_);
  }

 private:
  /// Indices into the summary. That of the total is one more, so that zero is none.
  struct Slot {
    std::uint32_t total = 0;
    std::uint32_t own = 0;
    std::uint32_t busy = 0;
  };

  std::uint32_t index_of(TrackId track) {
    std::vector<TrackSummary>& tracks = summary_.tracks;
    const auto index = static_cast<std::uint32_t>(
        std::ranges::find(tracks, track, &TrackSummary::track) - tracks.begin());
    if (index == tracks.size()) tracks.push_back({track});
    return index;
  }

  void count(const PackedSpan& span) {
    const LabelTracks& label = labels_[span.label];
    const bool is_work = label.kind == SpanKind::work;
    Slot& slot = slots_[span.label];
    if (slot.total == 0) {
      summary_.totals.push_back({span.label});
      summary_.process = label.process;
      slot = {static_cast<std::uint32_t>(summary_.totals.size()), index_of(label.own),
              is_work ? index_of(label.busy) : 0};
    }
    LabelTotal& total = summary_.totals[slot.total - 1];
    ++total.count;
    total.time += span.length();
    total.amount += span.amount;
    const auto extend = [&](TrackSummary& track) {
      widen(track.extent, span.start, span.end);
      ++track.count;
    };
    extend(summary_.tracks[slot.own]);
    if (is_work) {
      extend(summary_.tracks[slot.busy]);
      summary_.busy += span.length() - span.overlap;
    }
    if (is_work || label.kind == SpanKind::idle) widen(summary_.on_gpu, span.start, span.end);
    if (label.is_counted()) widen(summary_.counted, span.start, span.end);
    summary_.calls += label.is_call() ? 1 : 0;
    if (label.kind == SpanKind::step)
      summary_.tracks[slot.own].steps.push_back(step_of(span, label));
  }

  static StepSpan step_of(const PackedSpan& span, const LabelTracks& label) {
    const double idle = Duration(span.overlap) / std::max(span.length(), Time{1});
    return {{span.start, span.end},
            static_cast<float>(1 - idle),
            static_cast<std::uint32_t>(span.amount - 1) & INT32_MAX,
            label.is_steady};
  }

  static void add_to(TrackSummary::Bin& bin, double time, std::uint32_t label) {
    const auto length = static_cast<float>(time);
    bin.covered += length;
    if (length < bin.longest) return;
    bin.longest = length;
    bin.label = label;
  }

  /// A short span reaches into two bins at most.
  void place(std::uint32_t slot, const PackedSpan& span, std::size_t index) {
    TrackSummary& track = summary_.tracks[slot];
    const auto length = static_cast<double>(span.length().count());
    add_to(track.whole, length, span.label);
    if (track.is_long(span.length())) return track.long_spans.push_back({span, block_, index});
    if (track.bins.empty()) track.bins.resize(TrackSummary::kBins + 1);
    const auto from = static_cast<double>((span.start - track.extent.from).count());
    const std::size_t bin =
        std::min(static_cast<std::size_t>(from * bins_per_ns_[slot]), TrackSummary::kBins - 1);
    const double room = static_cast<double>(bin + 1) * track.bin_width() - from;
    add_to(track.bins[bin], std::min(length, room), span.label);
    if (length > room) add_to(track.bins[bin + 1], length - room, span.label);
  }

  std::size_t block_;
  std::span<const LabelTracks> labels_;
  std::vector<Slot> slots_;
  std::vector<double> bins_per_ns_;
  BlockSummary summary_;
};

}  // namespace

BlockSummary summarise_block(std::span<const PackedSpan> spans, std::size_t block,
                             std::span<const LabelTracks> labels) {
  return BlockSummariser(block, labels).summarise(spans);
}

}  // namespace syncscope::trace
