#pragma once

#include "core/trace/analysis.h"
#include "core/trace/queues.h"

namespace syncscope::trace {

/// The measurements of one timer on one thread.
struct Track {
  Location location;
  Soundness verdict = Soundness::sound;
  std::size_t thread = 0;
  std::vector<std::pair<Time, Duration>> uses;  ///< The start and the length of each.
};

/// Work on its stream, or else a stretch of a thread's time.
struct TracedAccess {
  const Work* work = nullptr;
  std::size_t thread = 0;
  Window time;
};

/// Its edge still lacks its lanes and its times.
struct TracedRace {
  MissingEdge edge;
  TracedAccess earlier;
  TracedAccess later;
};

/// A process, as far as it has been analysed.
struct ProcessView {
  const ProcessTrace* trace = nullptr;
  std::vector<ThreadQueue> queues;
  std::vector<Track> tracks;
  std::vector<TracedRace> races;
};

Timeline audit_timeline(const Trace& trace, const std::vector<ProcessView>& processes);

}  // namespace syncscope::trace
