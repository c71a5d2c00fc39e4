#pragma once

#include <optional>
#include <vector>

#include "core/analysis/ranking.h"

namespace syncscope {

/// A case that cannot keep up the speed of its samples. It refers to its run.
struct Slowdown {
  const Point* burst = nullptr;
  const Soak* soak = nullptr;

  Duration burst_time() const { return burst->summary.value_or(Summary{}).median; }
  Duration sustained_time() const { return soak->time.value_or(Duration{}); }
};

/// The case's most trusted time of a single launch. Null if it has none.
const Point* burst_point(const Run& run, const Case& one);
/// In the order that they were soaked.
std::vector<Slowdown> slowdowns_of(const Run& run);
/// The one that a headline about this point must state: its own, or its workload's longest.
std::optional<Slowdown> slowdown_beside(const Run& run, const Point& point);

/// Adds the slowdowns, and where the winner depends on the host or on the load.
void add_load_findings(const Run& run, const Ranking& ranking, std::vector<Finding>& findings);

}  // namespace syncscope
