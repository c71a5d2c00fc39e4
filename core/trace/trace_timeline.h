#pragma once

#include "core/trace/analysis.h"
#include "core/trace/queues.h"

namespace syncscope::trace {

inline constexpr std::size_t kMostSpans = 100'000;

/// The uses of one source location on one thread, such as a timer or a synchronisation.
struct Track {
  Location location;
  std::string label;
  Tone tone = Tone::plain;
  std::size_t thread = 0;
  std::vector<std::pair<Time, Duration>> uses;  ///< The start and the length of each.
  bool is_featured = false;
};

/// A process, as far as it has been analysed.
struct ProcessView {
  const ProcessTrace* trace = nullptr;
  std::vector<ThreadQueue> queues;
  std::vector<Track> tracks;
  std::vector<Span> steps;
  Window window;  ///< If the trace is an excerpt.
};

/// Only the calls that start in the window, their work, and what a timeline shows beside them.
ProcessTrace excerpt_of(const ProcessTrace& process, Window window);

/// A run with more than kMostSpans shows a stretch that begins just before its first featured
/// track.
void add_timeline(Analysis& analysis, const std::vector<ProcessView>& processes, std::string id,
                  std::string title);

}  // namespace syncscope::trace
