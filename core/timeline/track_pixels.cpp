#include "core/timeline/track_pixels.h"

#include <algorithm>

namespace syncscope::trace {
namespace {

/// In pixels.
constexpr double kNarrowestWideSpan = 3;
constexpr double kWidestBin = 1.5;

class PixelFiller {
 public:
  PixelFiller(const TimelineIndex& index, Duration from, Duration to, std::size_t width,
              const SpanSet& wanted)
      : index_(index),
        wanted_(wanted),
        view_{std::chrono::floor<Time>(from), std::chrono::ceil<Time>(to)},
        width_(static_cast<double>(width)),
        scale_(width_ / std::max(1000 * (to - from).count(), 1e-3)),
        offset_(1000 * (from - view_.from).count()),
        tracks_(2 * index.timeline().lanes.size()),
        is_exact_(tracks_.size()) {}

  std::vector<TrackPixels> fill() && {
    for (std::size_t block = 0; block < index_.block_count(); ++block) {
      bool needs_spans = false;
      const std::vector<TrackSummary>& tracks = index_.summary(block).tracks;
      for (const TrackSummary& track : tracks) {
        if (!meet(track.extent, view_)) continue;
        tracks_[track.track].pixels.resize(static_cast<std::size_t>(width_));
        if (!track.bins.empty() && track.bin_width() * scale_ > kWidestBin) {
          is_exact_[track.track] = 1;
          needs_spans = true;
        } else {
          add_summary(track);
        }
      }
      if (!needs_spans) continue;
      add_spans(block);
      for (const TrackSummary& track : tracks) is_exact_[track.track] = 0;
    }
    return std::move(tracks_);
  }

 private:
  double x_of(Time time) const {
    return (static_cast<double>((time - view_.from).count()) - offset_) * scale_;
  }

  /// Spreads `share` of the stretch over its pixels.
  void add(TrackId track, double left, double right, double share, std::uint32_t label) {
    left = std::max(left, 0.0);
    right = std::min(right, width_);
    if (left > right || left >= width_) return;
    const float bonus = wanted_.holds(label) ? 2 : 0;
    TrackPixels::Pixel* pixel = &tracks_[track].pixels[static_cast<std::size_t>(left)];
    for (double edge = std::floor(left) + 1;; left = edge++, ++pixel) {
      const auto part = static_cast<float>((std::min(edge, right) - left) * share);
      pixel->covered += part;
      if (part + bonus > pixel->weight) *pixel = {pixel->covered, part + bonus, label};
      if (edge >= right) return;
    }
  }

  void add_span(TrackId track, const PackedSpan& span, Time start, std::size_t block,
                std::size_t at) {
    if (span.end < view_.from || start > view_.to) return;
    const double left = x_of(start);
    const double right = x_of(span.end);
    add(track, left, right, 1, span.label);
    // A timer is drawn as a bracket, however short it is.
    const bool stands_alone = index_.labels()[span.label].kind == SpanKind::timer &&
                              tracks_[track].wide.size() < static_cast<std::size_t>(width_);
    if (track % 2 == 0 && (right - left >= kNarrowestWideSpan || stands_alone))
      tracks_[track].wide.push_back({span, block, at});
  }

  void add_summary(const TrackSummary& track) {
    const double left = x_of(track.extent.from);
    const double bin = track.bin_width();
    if (const double whole = bin * TrackSummary::kBins;
        whole * scale_ <= 1 && track.count > TrackSummary::kBins)
      return add(track.track, left, left + whole * scale_, track.whole.covered / whole,
                 track.whole.label);
    for (const FoundSpan& span : track.long_spans)
      add_span(track.track, span, span.start, span.block, span.index);
    // Bins that share a pixel go together.
    const auto group = static_cast<std::size_t>(std::clamp(0.5 / (bin * scale_), 1.0, 64.0));
    for (std::size_t first = 0; first < track.bins.size(); first += group) {
      const std::size_t count = std::min(group, track.bins.size() - first);
      TrackSummary::Bin sum;
      for (const TrackSummary::Bin& one : std::span(track.bins).subspan(first, count))
        sum = {sum.covered + one.covered, std::max(sum.longest, one.longest),
               one.longest > sum.longest ? one.label : sum.label};
      const double from = left + static_cast<double>(first) * bin * scale_;
      const double length = static_cast<double>(count) * bin;
      if (sum.covered > 0)
        add(track.track, from, from + length * scale_, sum.covered / length, sum.label);
    }
  }

  void add_spans(std::size_t block) {
    const TimelineIndex::Spans spans = index_.spans(block);
    for (std::size_t at = 0; at < spans->size(); ++at) {
      const PackedSpan& span = (*spans)[at];
      const LabelTracks& label = index_.labels()[span.label];
      if (is_exact_[label.own] != 0) add_span(label.own, span, span.start, block, at);
      if (label.kind == SpanKind::work && is_exact_[label.busy] != 0)
        add_span(label.busy, span, span.start + span.overlap, block, at);
    }
  }

  const TimelineIndex& index_;
  const SpanSet& wanted_;
  Window view_;
  double width_;
  double scale_;   ///< Pixels in a nanosecond.
  double offset_;  ///< From the view's whole nanosecond to its edge.
  std::vector<TrackPixels> tracks_;
  std::vector<char> is_exact_;  ///< By track, for the block at hand.
};

}  // namespace

std::vector<TrackPixels> track_pixels(const TimelineIndex& index, Duration from, Duration to,
                                      std::size_t width, const SpanSet& wanted) {
  return PixelFiller(index, from, to, std::max<std::size_t>(width, 1), wanted).fill();
}

}  // namespace syncscope::trace
