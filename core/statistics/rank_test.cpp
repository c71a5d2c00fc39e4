#include "core/statistics/rank_test.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/statistics/statistics.h"

namespace syncscope {

double mann_whitney_p(std::span<const Duration> first, std::span<const Duration> second) {
  std::vector<std::pair<Duration, bool>> all;
  for (const Duration sample : first) all.emplace_back(sample, true);
  for (const Duration sample : second) all.emplace_back(sample, false);
  std::ranges::sort(all);

  double rank_sum = 0;
  double ties = 0;
  for (std::size_t begin = 0, end = 0; begin < all.size(); begin = end) {
    double of_first = 0;
    for (; end < all.size() && all[end].first == all[begin].first; ++end)
      of_first += all[end].second ? 1 : 0;
    const auto tied = static_cast<double>(end - begin);
    rank_sum += of_first * static_cast<double>(begin + end + 1) / 2;
    ties += tied * tied * tied - tied;
  }
  const auto m = static_cast<double>(first.size());
  const auto n = static_cast<double>(second.size());
  const double from_even = std::abs(rank_sum - m * (m + 1) / 2 - m * n / 2);
  const double variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)));
  if (variance <= 0) return 1;
  const double inflation =
      (1 / effective_count(first) + 1 / effective_count(second)) / (1 / m + 1 / n);
  return std::erfc(std::max(0.0, from_even - 0.5) / std::sqrt(2 * variance * inflation));
}

}  // namespace syncscope
