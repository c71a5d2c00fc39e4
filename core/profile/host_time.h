#pragma once

#include <unordered_map>
#include <utility>

#include "core/profile/call_sequence.h"
#include "core/profile/host_places.h"

namespace syncscope::trace {

/// What the host did at each moment of a sequence of calls. The short time before a call goes to
/// launching it, and a longer pause to the samples that were taken in it.
class HostTime {
 public:
  HostTime(const ProcessTrace& process, const CallSequence& sequence, HostPlaces& places);

  // Each of these calls `add` with a place and a time. The first two give a Window for the time,
  // if it takes one.

  /// The part of the time before a call that lies in the window.
  template <class Add>
  void visit_before(CallIndex index, Window window, Add add) const {
    const SequencedCall& one = sequence_.calls[index];
    if (one.silence() < kPause)
      return add_part(calls_[index].before, one.quiet_since, one.call->start, window, add);
    for (Time from = one.quiet_since; const Share& share : pauses_.at(index))
      add_part(share.place, std::exchange(from, share.end), share.end, window, add);
  }

  PlaceId place_of(CallIndex index) const { return calls_[index].own; }

  /// The time for which the GPU was idle before a stretch of its work.
  template <class Add>
  void visit_idle(Window idle, CallIndex next, Add add) const {
    const Call& call = *sequence_.calls[next].call;
    if (call.end <= idle.from) return add_part(queued_, idle.from, idle.to, idle, add);
    // Work that starts much later was held up by another process, or by an event.
    add_part(calls_[next].own, call.end, call.end + kLongestLatency, idle, add);
    add_part(queued_, call.end + kLongestLatency, idle.to, idle, add);
    for (CallIndex index = next; index != kNoCall;) {
      const SequencedCall& one = sequence_.calls[index];
      add_part(calls_[index].own, one.call->start, one.call->end, idle, add);
      visit_before(index, idle, add);
      idle.to = std::min(idle.to, one.quiet_since);
      index = one.quiet_since > idle.from ? one.previous : kNoCall;
    }
  }

  /// All of the GPU's idle time in a window. `add` also gets the call that ended it.
  template <class Add>
  void visit_idle_in(const BusyTime& busy, Window window, Add add) const {
    busy.visit_gaps(window, [&](Window idle, CallIndex next) {
      visit_idle(idle, next, [&](PlaceId place, Time time) { add(place, time, next); });
    });
  }

  static constexpr Time kPause{wire::kHostPause};

 private:
  struct CallPlaces {
    PlaceId before = 0;
    PlaceId own = 0;
  };
  struct Share {
    PlaceId place = 0;
    Time end{};
  };

  static void add_part(PlaceId place, Time from, Time to, Window window, auto& add) {
    const Window part{std::max(from, window.from), std::min(to, window.to)};
    if (part.from >= part.to) return;
    if constexpr (std::is_invocable_v<decltype(add), PlaceId, Window>) {
      add(place, part);
    } else {
      add(place, part.to - part.from);
    }
  }

  void place_calls(HostPlaces& places);
  void share_pauses(const ProcessTrace& process, HostPlaces& places);
  PlaceId unsampled_place(const ProcessTrace& process, CallIndex index, HostPlaces& places) const;

  const CallSequence& sequence_;
  PlaceId queued_;
  std::vector<SiteId> sites_;  ///< A call that has none gets that of the one before.
  std::vector<CallPlaces> calls_;
  std::unordered_map<CallIndex, std::vector<Share>> pauses_;
};

}  // namespace syncscope::trace
