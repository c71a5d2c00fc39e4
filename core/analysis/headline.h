#pragma once

#include <optional>
#include <string>

#include "core/analysis/curves.h"

namespace syncscope {

/// The naive reading and the true one, where they are furthest apart.
struct Gap {
  const CurveSet* set = nullptr;
  Reading naive;
  Reading truth;

  double factor() const { return truth.time / naive.time; }
};

std::optional<Gap> widest_gap(const std::vector<CurveSet>& sets);

/// The one sentence that says, in numbers, what a run has shown so far. Empty before any time.
std::string headline(const Run& run, const std::vector<CurveSet>& sets);

}  // namespace syncscope
