#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/trace/busy_time.h"
#include "core/trace/queues.h"

namespace syncscope::trace {

/// From the end of a call until an idle GPU starts its work.
inline constexpr Time kLongestLatency = std::chrono::microseconds(30);

/// The calls from one index up to another.
struct CallSpan {
  CallIndex from = 0;
  CallIndex to = 0;
};

struct SequencedCall {
  const Call* call = nullptr;
  Time quiet_since{};  ///< When the earlier calls of its lane had ended, up to its own start.
  CallIndex previous = kNoCall;  ///< On its lane.
  std::uint32_t first_piece = 0;
  std::uint32_t pieces = 0;
  // Its own, or those of an annotated call that it repeats.
  SiteId site = 0;
  OriginId origin = 0;
  RangeId range = 0;
  std::uint16_t thread = 0;
  std::uint16_t lane = 0;  ///< Threads that take over from each other share one.
  bool has_shapes = true;  ///< Those of its origin hold for it.

  Time silence() const { return call->start - quiet_since; }
};

/// The calls of a process's threads that queue work, by their starts. It points into the process.
struct CallSequence {
  CallSequence(const ProcessTrace& process, std::span<const ThreadQueue> queues);

  std::span<const Work* const> work_of(const SequencedCall& call) const {
    return std::span(pieces).subspan(call.first_piece, call.pieces);
  }
  CallIndex size() const { return static_cast<CallIndex>(calls.size()); }
  CallIndex first_from(Time time) const;
  enum class Of { all_work, kernels };
  BusyTime busy_time(Of kind) const;

  std::vector<SequencedCall> calls;
  std::vector<const Work*> pieces;    ///< The work that ended, in the order of its calls.
  std::vector<const Work*> uncalled;  ///< Work that ended, and whose call was not recorded.
  std::size_t lanes = 0;
  std::uint16_t main_thread = 0;  ///< Its lane is the first.
};

}  // namespace syncscope::trace
