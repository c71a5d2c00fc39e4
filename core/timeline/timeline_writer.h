#pragma once

#include <map>
#include <unordered_map>

#include "core/timeline/span_blocks.h"

namespace syncscope::trace {

inline constexpr Bytes kLargestTimeline{512 * kMi};

/// Packs spans into a timeline's blocks as they come. Their times are on the trace's clock.
class TimelineWriter {
 public:
  /// Times will count from `began`, or from the first span if that is on another clock.
  explicit TimelineWriter(Time began) : origin_(began) {}

  std::size_t lane(const TimelineLane& wanted);

  /// `make` is called only for a new key.
  template <class Make>
  std::uint32_t label(std::uint64_t key, Make make) {
    const auto [known, is_new] = labels_.try_emplace(key, timeline_.labels.size());
    if (is_new) timeline_.labels.push_back(make());
    return known->second;
  }

  void add(PackedSpan span);
  /// For one that belongs to no call. It joins the block in whose time it ends.
  void add_aside(const PackedSpan& span) {
    asides_.push_back(span);
    are_asides_sorted_ = false;
  }
  /// A block may end here, since all that belongs to a call has been added.
  void end_call(Time end) {
    constexpr std::size_t kEnough = 24'576;
    if (spans_.size() >= kEnough) end_block(end);
  }
  /// Call it before the spans of another process.
  void flush() { end_block(Time::max()); }

  /// Whether it has reached kLargestTimeline, and so has left out the later spans.
  bool is_full() const { return size_ > kLargestTimeline; }
  /// What its times count from, once it has a span.
  Time origin() const { return origin_; }
  Timeline& timeline() { return timeline_; }
  const Timeline& timeline() const { return timeline_; }

 private:
  void end_block(Time end);
  void pack();

  Timeline timeline_;
  Time origin_;
  bool has_origin_ = false;
  std::map<std::tuple<LaneKind, std::size_t, std::size_t, std::size_t, std::string>, std::size_t>
      lanes_;
  std::unordered_map<std::uint64_t, std::uint32_t> labels_;
  std::vector<PackedSpan> spans_;
  std::vector<PackedSpan> asides_;  ///< The last to end comes first.
  bool are_asides_sorted_ = true;
  Bytes size_;
};

/// For each of these stretches, how much of its start the earlier ones cover.
std::vector<Time> overlaps_among(std::span<const Window> stretches);

/// The same timeline, with any spans that it lists in blocks.
Timeline packed(Timeline timeline);

}  // namespace syncscope::trace
