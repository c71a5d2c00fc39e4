#include "core/statistics/ratio.h"

#include <algorithm>
#include <cmath>

#include "core/statistics/statistics.h"

namespace syncscope {

std::optional<Ratio> ratio_of(const Summary& over, const Summary& under) {
  if (under.median <= Duration::zero()) return std::nullopt;
  const double ratio = over.median / under.median;
  if (!under.interval || !over.interval || under.interval->low <= Duration::zero() ||
      over.interval->low <= Duration::zero())
    return Ratio{ratio};
  // The two medians err independently, so their relative errors add in squares.
  const auto reach = [](double one, double other) {
    return std::exp(std::hypot(std::log(one), std::log(other)));
  };
  return Ratio{
      ratio, ratio / reach(over.median / over.interval->low, under.interval->high / under.median),
      ratio * reach(over.interval->high / over.median, under.median / under.interval->low)};
}

std::optional<Ratio> ratio_in_rounds(std::span<const Duration> over,
                                     std::span<const Duration> under) {
  if (over.size() != under.size() || over.size() < 6 || std::ranges::min(under) <= Duration::zero())
    return std::nullopt;
  std::vector<double> ratios;
  for (std::size_t i = 0; i < over.size(); ++i) ratios.push_back(over[i] / under[i]);
  std::ranges::sort(ratios);
  // The extremes of six hold the median 97 times in 100; of twelve, all but the extremes do 99.
  const std::size_t left_out = ratios.size() >= 12 ? 1 : 0;
  const double ratio = median_of(over) / median_of(under);
  return Ratio{ratio, std::min(ratio, ratios[left_out]),
               std::max(ratio, ratios[ratios.size() - 1 - left_out])};
}

}  // namespace syncscope
