#pragma once

#include <span>

#include "core/report/tables.h"

namespace syncscope {

/// One plan's runs on several machines, side by side: each workload's true time at the largest
/// size that all of them measured, and how far behind the fastest each one is.
Table target_table(const std::vector<const Run*>& runs);

inline Table target_table(std::span<const Run> runs) {
  std::vector<const Run*> pointers;
  for (const Run& run : runs) pointers.push_back(&run);
  return target_table(pointers);
}

}  // namespace syncscope
