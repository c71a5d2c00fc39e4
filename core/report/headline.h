#pragma once

#include <optional>
#include <string>

#include "core/analysis/curves.h"
#include "core/analysis/ranking.h"

namespace syncscope {

/// A headline and the point that it is about. Both are empty before any time.
struct Lead {
  std::string sentence;
  const Point* point = nullptr;
};

/// What a sweep has shown so far: which candidate wins, what limits the kernel, or how wrong the
/// naive timer is.
Lead lead_of(const Run& run, const std::vector<CurveSet>& sets, const Ranking& ranking);

/// The last point of the first workload that has a time.
Lead lead_with_time(const Run& run, const std::vector<CurveSet>& sets);

/// The point that a finding quotes, or else the last of its subject. Null if it is about none.
const Point* point_behind(const Finding& finding, const std::vector<CurveSet>& sets);

/// Whether the edits of a captured launch give its outputs. Empty until that is known.
std::string edit_sentence(const Run& run);
/// "The inputs are made up." Empty if no user's code ran on generated values.
std::string made_up_sentence(const Run& run);

}  // namespace syncscope
