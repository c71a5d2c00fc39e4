#include "core/analysis/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "benchmarks/gpu/sections.h"

namespace syncscope {

void score_unchanged_pairs(Scorecard& card) {
  const auto sweep = [] {
    return cli_run({"sweep", "vector-add", "reduce", "--sizes", "1K:64M:x4"});
  };
  int regressions = 0;
  std::size_t points = 0;
  std::ptrdiff_t same = 0;
  for (int pair = 0; pair < 10; ++pair) {
    const Run before = sweep();
    const Run after = sweep();
    const Comparison comparison = compare({&before, 1}, {&after, 1});
    regressions += comparison.has_regression() ? 1 : 0;
    points += comparison.changes.size();
    same += std::ranges::count(comparison.changes, Trend::same, &Change::trend);
  }
  card.add("Ten pairs of runs of unchanged kernels, compared",
           fmt::format("{} regressions; {} of {} points the same", regressions, same, points),
           "0 regressions", regressions == 0);
}

}  // namespace syncscope
