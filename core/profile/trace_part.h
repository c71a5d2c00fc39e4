#pragma once

#include "core/profile/host_time.h"
#include "core/profile/launch_naming.h"

namespace syncscope::trace {

/// What a call counts towards: nothing, only the tables of totals, the whole run too, or also the
/// steady steps of a loop.
using Scope = std::uint16_t;
inline constexpr Scope kLeftOut = 0;
inline constexpr Scope kCounted = 1;
inline constexpr Scope kWholeRun = 2;
inline constexpr Scope scope_of_loop(std::size_t id) {
  return static_cast<Scope>(kWholeRun + 1 + id);
}

/// A process's trace, or as much of it as is in memory, with what each question about it needs.
struct TracePart {
  TracePart(const ProcessTrace& trace, LaunchNamer& namer, HostPlaces& known_places)
      : process(trace),
        places(known_places),
        queues(thread_queues(trace)),
        sequence(named(trace, queues, namer)),
        busy(sequence.busy_time(CallSequence::Of::all_work)),
        host(trace, sequence, places),
        scopes(sequence.size(), kLeftOut) {}

  /// Whether a call of one scope counts towards another.
  static bool counts_for(Scope own, Scope wanted) {
    return wanted <= kWholeRun ? own >= wanted : own == wanted;
  }

  /// What comes before it is start-up, which no gain is counted from.
  CallIndex first_working_call() const {
    return static_cast<CallIndex>(std::ranges::find_if(sequence.calls, &SequencedCall::pieces) -
                                  sequence.calls.begin());
  }

  const ProcessTrace& process;
  HostPlaces& places;
  const std::vector<ThreadQueue> queues;
  const CallSequence sequence;
  const BusyTime busy;
  const HostTime host;
  std::vector<Scope> scopes;  ///< For each call.

 private:
  static CallSequence named(const ProcessTrace& trace, std::span<const ThreadQueue> queues,
                            LaunchNamer& namer) {
    CallSequence calls(trace, queues);
    namer.name(trace, calls);
    return calls;
  }
};

}  // namespace syncscope::trace
