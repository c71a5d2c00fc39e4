#pragma once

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

/// "At 64 Mi elements", or with its name "Vector add: at 64 Mi elements".
std::string place_of(const Run& run, const CurveSet& set, const Reading& reading, bool name_it);
/// "At 64 Mi elements the host timer reads 4 µs; the kernel takes 671 µs (168×)."
std::string gap_sentence(const Run& run, const Gap& gap, bool name_it);

}  // namespace syncscope
