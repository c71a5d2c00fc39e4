#pragma once

#include "core/profile/trace_part.h"
#include "core/profile/trace_simulation.h"

namespace syncscope::trace {

using Edits = std::vector<TraceSimulation::Edit>;

/// Says what a change to a part's calls would gain in each of its scopes.
class GainMeter {
 public:
  explicit GainMeter(const TracePart& part);

  bool waits(CallIndex call) const { return simulation_.waits(call); }
  /// By scope: how much sooner its calls' work would end, in all.
  std::vector<Duration> gains_of(const Edits& edits);

 private:
  const TracePart& part_;
  TraceSimulation simulation_;
  std::vector<CallIndex> marks_;  ///< Where the scope changes.
  std::vector<Time> unchanged_;
};

/// Something that a program could do without.
struct Opportunity {
  enum class Kind {
    wait,
    pageable_copy,
    launches,
    launches_at_line,
    host_code,
    loader,
    allocations,
    compiling
  };

  Kind kind = Kind::wait;
  Location location;
  std::string detail;  ///< See IdleCause.
  Location next;  ///< For compiled host code that lies after its location: the next CUDA call's.
  bool is_unsampled = false;
  // In a step, on average.
  double count = 0;
  Duration spent{};  ///< By the host.
  Duration gain{};
  Duration copying{};  ///< The GPU's time in copies that would go too.
};

}  // namespace syncscope::trace
