#pragma once

#include "core/audit/read_chains.h"

namespace syncscope::audit {

/// Why two reads may not be the timer that they look like.
enum class Doubt {
  none,
  guessed,    ///< They could as well belong to other timers.
  timestamp,  ///< The first was used at once, as a log's timestamp is.
  split,      ///< The wait for the work is timed too, so the launch may be timed on purpose.
};

/// Two sites whose reads the program probably subtracts.
struct TimerPair {
  Frame place;  ///< Of the start, in the innermost function that holds both ends.
  std::vector<Bracket> brackets;
  Doubt doubt = Doubt::none;
};

/// No trace shows which reads are subtracted. This takes the likeliest pairs that do not cross,
/// by their calling code and by what lies between them.
std::vector<TimerPair> pair_reads(const ThreadQueue& queue, const ReadChain& chain);

}  // namespace syncscope::audit
