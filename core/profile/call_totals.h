#pragma once

#include "core/profile/trace_part.h"

namespace syncscope::trace {

/// The tables of CUDA calls, allocations and copies, of all processes.
class CallTables {
 public:
  /// The calls of threads that queue no work count if they start in one of the windows.
  void add(const TracePart& part, std::span<const Window> windows);
  void fill_in(ProgramProfile& profile) const;

 private:
  using Table = std::map<std::pair<std::string, Location>, CallTotals>;

  Table calls_;
  Table allocations_;
  Table copies_;
};

}  // namespace syncscope::trace
