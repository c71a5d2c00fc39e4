#include "core/statistics/statistics.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace syncscope {
namespace {

double student_quantile(double degrees_of_freedom) {
  return quantile(boost::math::students_t(std::max(1.0, std::floor(degrees_of_freedom))), 0.975);
}

Duration mean_of(std::span<const Duration> samples) {
  return std::accumulate(samples.begin(), samples.end(), Duration{}) /
         static_cast<double>(samples.size());
}

Duration stddev_of(std::span<const Duration> samples) {
  if (samples.size() < 2) return {};
  const Duration mean = mean_of(samples);
  double squares = 0;
  for (const Duration sample : samples) squares += std::pow((sample - mean).count(), 2);
  return Duration{std::sqrt(squares / static_cast<double>(samples.size() - 1))};
}

/// Which side of the median each sample lies on, less the mean of that.
std::vector<double> centred_signs(std::span<const Duration> samples) {
  const Duration median = median_of(samples);
  std::vector<double> signs;
  signs.reserve(samples.size());
  for (const Duration sample : samples) {
    signs.push_back(sample == median ? 0 : std::copysign(1.0, (sample - median).count()));
  }
  const double mean =
      std::accumulate(signs.begin(), signs.end(), 0.0) / static_cast<double>(signs.size());
  for (double& sign : signs) sign -= mean;
  return signs;
}

/// The sums of successive blocks, at most `most` of them.
std::vector<double> block_sums(const std::vector<double>& values, std::size_t most) {
  const std::size_t block = (values.size() + most - 1) / most;
  std::vector<double> sums((values.size() + block - 1) / block);
  for (std::size_t i = 0; i < values.size(); ++i) sums[i / block] += values[i];
  return sums;
}

double lagged_product(const std::vector<double>& values, std::size_t lag) {
  return std::inner_product(values.begin() + static_cast<std::ptrdiff_t>(lag), values.end(),
                            values.begin(), 0.0);
}

}  // namespace

Duration median_of(std::span<const Duration> samples) {
  std::vector<Duration> values(samples.begin(), samples.end());
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  if (values.size() % 2 == 1) return *middle;
  return (*middle + *std::max_element(values.begin(), middle)) / 2;
}

double effective_count(std::span<const Duration> samples) {
  const auto count = static_cast<double>(samples.size());
  const std::vector<double> signs = centred_signs(samples);
  const double if_independent = lagged_product(signs, 0);
  if (if_independent < 1e-9) return count;
  // Geyer's rule: sum the autocovariances in pairs until a pair is no longer positive. Blocks keep
  // the cost linear however long the correlation lasts.
  const std::vector<double> blocks = block_sums(signs, 1024);
  double variance = -lagged_product(blocks, 0);
  for (std::size_t lag = 0; lag + 1 < blocks.size(); lag += 2) {
    const double pair = lagged_product(blocks, lag) + lagged_product(blocks, lag + 1);
    if (pair <= 0) break;
    variance += 2 * pair;
  }
  return count / std::max(1.0, variance / if_independent);
}

Interval median_interval(std::span<const Duration> samples) {
  std::vector<Duration> sorted(samples.begin(), samples.end());
  std::ranges::sort(sorted);
  const auto count = static_cast<double>(sorted.size());
  if (sorted.size() < 6) {
    // Even the extremes of five samples miss the median one time in sixteen: lean on Student's t.
    const Duration reach = stddev_of(samples) * student_quantile(count - 1) / std::sqrt(count);
    const Duration mean = mean_of(samples);
    return {std::min(sorted.front(), std::max(Duration{}, mean - reach)),
            std::max(sorted.back(), mean + reach)};
  }
  const double effective = effective_count(samples);
  // The correlation is itself an estimate, which costs degrees of freedom.
  const double share = student_quantile(effective / 2) * 0.5 / std::sqrt(effective);
  const auto rank = static_cast<std::size_t>(std::max(0.0, count * (0.5 - share) - 0.5));
  return {sorted[rank], sorted[sorted.size() - 1 - rank]};
}

Summary with_interval(Summary summary) {
  if (summary.interval || summary.count == 1) return summary;
  std::optional<Duration> deviation = summary.stddev;
  if (!deviation && summary.quartiles)
    deviation = (summary.quartiles->upper - summary.quartiles->lower) / 1.349;
  // No samples between these two can scatter by more.
  if (!deviation && summary.min && summary.max) deviation = (*summary.max - *summary.min) / 2;
  if (!deviation) return summary;
  // A median errs a quarter more than a mean. With no count, the figure may be a single sample.
  const auto count = static_cast<double>(summary.count);
  const Duration reach =
      *deviation * (count > 1 ? 1.25 * student_quantile(count - 1) / std::sqrt(count) : 1.96);
  summary.interval = Interval{std::max(Duration{}, summary.median - reach), summary.median + reach};
  return summary;
}

Interval outlier_fences(std::span<const Duration> samples) {
  const Duration median = median_of(samples);
  std::vector<Duration> deviations;
  deviations.reserve(samples.size());
  for (const Duration sample : samples) deviations.push_back(std::chrono::abs(sample - median));
  // Five robust standard deviations. Timers tick in steps, which can make the deviation zero.
  const Duration reach =
      std::max({5 * 1.4826 * median_of(deviations), 0.02 * median, Duration{0.1}});
  return {median - reach, median + reach};
}

Summary summarize(std::span<const Duration> samples, Duration correction) {
  std::vector<Duration> values(samples.begin(), samples.end());
  for (Duration& value : values) value = std::max(Duration{}, value - correction);
  const auto [min, max] = std::ranges::minmax(values);
  const Interval fences = outlier_fences(values);
  return {.count = values.size(),
          .median = median_of(values),
          .mean = mean_of(values),
          .stddev = stddev_of(values),
          .min = min,
          .max = max,
          .interval = values.size() > 1 ? std::optional(median_interval(values)) : std::nullopt,
          .outliers = static_cast<std::size_t>(
              std::ranges::count_if(values, [&](Duration value) { return !fences.holds(value); }))};
}

}  // namespace syncscope
