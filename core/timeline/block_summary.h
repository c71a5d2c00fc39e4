#pragma once

#include "core/timeline/span_blocks.h"

namespace syncscope::trace {

inline constexpr Window kNoTime{Time::max(), Time::min()};

inline bool meet(const Window& a, const Window& b) { return a.from <= b.to && b.from <= a.to; }
inline void widen(Window& window, Time from, Time to) {
  window = {std::min(window.from, from), std::max(window.to, to)};
}

/// What is drawn as a row: each lane has one for its spans. A GPU's lane has a second one, for the
/// time in which any of its process's work runs.
using TrackId = std::size_t;
constexpr TrackId track_of_lane(std::size_t lane) { return 2 * lane; }
constexpr TrackId busy_track_of(std::size_t gpu_lane) { return 2 * gpu_lane + 1; }

/// A span, and where it is among a timeline's.
struct FoundSpan : PackedSpan {
  std::size_t block = 0;
  std::size_t index = 0;

  bool operator==(const FoundSpan&) const = default;
};

struct StepSpan {
  Window time;
  float busy_share = 0;
  std::uint32_t number : 31 = 0;
  bool is_steady : 1 = false;

  Time length() const { return time.to - time.from; }
};

/// One track of a block, from far away. It keeps its long spans, and bins the short ones.
struct TrackSummary {
  static constexpr std::size_t kBins = 128;
  struct Bin {
    float covered = 0;  ///< In nanoseconds, as the next is.
    float longest = 0;
    std::uint32_t label = 0;  ///< Of the longest.
  };

  TrackId track = 0;
  Window extent = kNoTime;
  std::size_t count = 0;
  Bin whole;  ///< With the long spans.
  std::vector<FoundSpan> long_spans;
  std::vector<Bin> bins;  ///< None if no span is short.
  std::vector<StepSpan> steps;

  /// In nanoseconds.
  double bin_width() const {
    return static_cast<double>((extent.to - extent.from).count() + 1) / kBins;
  }
  /// If there are few, all are kept.
  bool is_long(Time length) const {
    return count <= kBins || static_cast<double>(length.count()) > bin_width();
  }
};

struct LabelTotal {
  std::uint32_t label = 0;
  std::uint32_t count = 0;
  Time time{};
  std::uint64_t amount = 0;
};

struct BlockSummary {
  std::size_t process = 0;
  std::vector<TrackSummary> tracks;
  std::vector<LabelTotal> totals;
  Window counted = kNoTime;  ///< The extent of the spans that tables count.
  Window on_gpu = kNoTime;   ///< That of its work and its idle stretches.
  Time busy{};
  std::size_t calls = 0;
};

/// Where the spans of a label go.
struct LabelTracks {
  SpanKind kind = SpanKind::call;
  TrackId own = 0;
  TrackId busy = 0;  ///< For work.
  std::size_t process = 0;
  bool is_steady = false;

  /// Ranges, steps and timers hold other spans, and count in no table.
  bool is_counted() const {
    return kind != SpanKind::range && kind != SpanKind::step && kind != SpanKind::timer;
  }
  bool is_call() const { return kind == SpanKind::call || kind == SpanKind::blocked; }
};

BlockSummary summarise_block(std::span<const PackedSpan> spans, std::size_t block,
                             std::span<const LabelTracks> labels);

}  // namespace syncscope::trace
