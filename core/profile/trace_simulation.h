#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/profile/call_sequence.h"

namespace syncscope::trace {

/// Simulates a sequence of calls with some of them changed, to find how much sooner its work would
/// have ended. All else that the host and the GPU do keeps its recorded length.
class TraceSimulation {
 public:
  enum class Change : std::uint8_t {
    none,
    no_wait,
    hidden_copy,  ///< It does not wait, and its copy overlaps other work.
    no_call,      ///< It takes no time on the host, and its work follows at once, as in a graph.
  };
  struct Edit {
    CallIndex call = 0;
    Change change = Change::none;
    Time saved{};  ///< Of the host's time before the call.
  };

  TraceSimulation(const ProcessTrace& process, const CallSequence& sequence);

  /// Whether the call holds the host until the GPU has got somewhere.
  bool waits(CallIndex call) const { return steps_[call].waits; }
  /// The call waited for something else, and comes no sooner unless it is edited.
  void pin(CallIndex call) { steps_[call].is_pinned = true; }

  /// For each of the marks, when all work before that call would have ended. The mark after the
  /// last call counts the host too. Edits and marks are in rising order.
  std::vector<Time> ends_with(std::span<const Edit> edits, std::span<const CallIndex> marks) const;

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Step {
    Time awaited{};  ///< For a wait: when the last of the work that it covers ended.
    bool waits = false;
    bool is_pinned = false;
  };
  struct Piece {
    Time latency{};                ///< From its call's start, where nothing holds it up.
    Time gap{};                    ///< After the pieces that it follows.
    std::uint32_t before = kNone;  ///< On its stream.
    std::uint32_t across = kNone;  ///< On another, if it was seen to wait for that.
  };
  class Pass;

  Time end_of(std::uint32_t piece) const { return sequence_.pieces[piece]->end; }
  void link_pieces();
  void find_waits(const ProcessTrace& process);
  std::uint32_t last_to_end_by(Time time) const;

  const CallSequence& sequence_;
  std::vector<Step> steps_;
  std::vector<Piece> pieces_;
  std::vector<std::uint32_t> by_end_;
};

}  // namespace syncscope::trace
