#pragma once

#include "core/model/recording.h"

namespace syncscope::trace {

/// A span of a packed timeline. Its `stream` is its lane.
struct ListedSpan : Span {
  const SpanLabel* label = nullptr;
};

struct SpanList {
  std::vector<ListedSpan> spans;
  bool is_whole = true;
};

/// About `most` spans that follow each other. If there are more, they start at the first wrong
/// timer or steady step. They point into the timeline. Throws an InputError if it is damaged.
SpanList listed_spans(const Timeline& timeline, std::size_t most);

}  // namespace syncscope::trace
