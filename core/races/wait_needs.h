#pragma once

#include "core/model/audit.h"
#include "core/races/conflicts.h"

namespace syncscope::races {

/// What happens when the waits of one source line are left out.
struct WaitNeed {
  enum class Why {
    nothing,
    // The wait is needed.
    access,
    timer,
    download,  ///< To pageable memory, which the host is taken to read.
    // It may be.
    possible_access,
    unseen_access,
    query,
    last_wait,
    luck,      ///< Only a query or another thread's wait stands in for it.
    too_long,  ///< It was not tried.
  };

  Why why = Why::nothing;
  const ProgramAction* by = nullptr;    ///< What needs it, or may.
  const ProgramAction* work = nullptr;  ///< What that needs to be done.
  bool can_move = false;                ///< To just before `by`, past other work.

  WaitVerdict verdict() const {
    return why == Why::nothing    ? WaitVerdict::needless
           : why <= Why::download ? WaitVerdict::needed
                                  : WaitVerdict::unknown;
  }
};

/// For each group of waits, in their order. A needless group is left out when the later ones are
/// judged, so all that are needless can go together.
std::vector<WaitNeed> judge_waits(const Program& program,
                                  const std::vector<std::vector<const ProgramAction*>>& groups);

}  // namespace syncscope::races
