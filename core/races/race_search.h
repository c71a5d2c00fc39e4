#pragma once

#include "core/model/audit.h"
#include "core/races/conflicts.h"

namespace syncscope::races {

struct RaceSearch {
  /// Those that are certain or suspected. One missing wait makes many, so an action has at most
  /// one, and an earlier action at most one with each stream.
  std::vector<Conflict> races;
  std::vector<RaceCoverage> coverage;
};

RaceSearch find_races(const Program& program);

}  // namespace syncscope::races
