#pragma once

#include "core/timeline/span_search.h"

namespace syncscope::trace {

/// A track as a row of pixels.
struct TrackPixels {
  struct Pixel {
    float covered = 0;  ///< The share of its time that spans take. Above 1 where they overlap.
    float weight = -1;  ///< Of its label. Below zero where it has no span.
    std::uint32_t label = 0;  ///< Of its longest span, or of one that is wanted.
  };

  std::vector<Pixel> pixels;    ///< None if the track has nothing in view.
  std::vector<FoundSpan> wide;  ///< The spans that can be told from their neighbours.
};

/// By track. It costs by the pixel and by the block, and not by the span. The edges are in µs.
std::vector<TrackPixels> track_pixels(const TimelineIndex& index, Duration from, Duration to,
                                      std::size_t width, const SpanSet& wanted = {});

}  // namespace syncscope::trace
