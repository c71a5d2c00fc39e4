#pragma once

#include "core/timeline/timeline_index.h"

namespace syncscope::trace {

/// The spans of some labels.
class SpanSet {
 public:
  SpanSet() = default;
  SpanSet(const TimelineIndex& index, const std::function<bool(const SpanLabel&)>& wanted);

  bool holds(std::uint32_t label) const { return label < labels_.size() && labels_[label] != 0; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// A track of a block that has some.
  struct Part {
    std::size_t block = 0;
    TrackId track = 0;
    Window extent;
  };
  const std::vector<Part>& parts() const { return parts_; }

 private:
  std::vector<char> labels_;
  std::vector<Part> parts_;
  std::size_t size_ = 0;
};

/// The span on that track which is nearest to a time, and at most `slack` from it.
std::optional<FoundSpan> span_near(const TimelineIndex& index, TrackId track, Time time,
                                   Time slack);

/// The first that comes after `from` in the order of their starts, or else the last before it.
std::optional<FoundSpan> neighbour_of(const TimelineIndex& index, const SpanSet& set,
                                      const FoundSpan& from, bool is_later);

inline constexpr std::size_t kMostSampledBlocks = 24;

/// Those that start in the window: all, or the ones in a few blocks that are spread evenly.
std::vector<FoundSpan> sample_spans(const TimelineIndex& index, const SpanSet& set, Window window);

/// The call that queued some work, and the work that a call queued.
std::optional<FoundSpan> call_of(const TimelineIndex& index, const FoundSpan& work);
std::vector<FoundSpan> work_of(const TimelineIndex& index, const FoundSpan& call);

/// For how long in the window any span of a kind lasts. None if that takes too many blocks.
std::optional<Time> time_covered(const TimelineIndex& index, SpanKind kind, Window window);

}  // namespace syncscope::trace
