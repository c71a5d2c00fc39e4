#include "core/audit/formula.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope::trace {
namespace {

std::array<double, 3> quantile_of(std::span<const double> unordered, double quantile) {
  std::vector<double> values(unordered.begin(), unordered.end());
  const double rank = quantile * static_cast<double>(values.size() - 1);
  const auto lower = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), lower, values.end());
  const double upper =
      lower + 1 == values.end() ? *lower : *std::min_element(lower + 1, values.end());
  const double between = *lower + (rank - std::floor(rank)) * (upper - *lower);
  return {between, *lower, rank == std::floor(rank) ? *lower : upper};
}

std::string name_of_statistic(const Formula& formula) {
  if (formula.statistic == Statistic::mean) return "mean";
  if (formula.statistic == Statistic::sum) return "sum";
  if (formula.statistic == Statistic::deviation) return "standard deviation";
  if (formula.quantile == 0) return "minimum";
  if (formula.quantile == 1) return "maximum";
  return formula.quantile == 0.5 ? "median"
                                 : fmt::format("{:.0f}th percentile", 100 * formula.quantile);
}

}  // namespace

std::size_t Readings::count_at(Time time) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(known_at, time) - known_at.begin());
}

std::optional<std::pair<Statistic, double>> named_statistic(std::string_view words) {
  using enum Statistic;
  if (mentions(words, {"std", "stddev", "stdev", "sd", "deviation"}))
    return std::pair(deviation, 0);
  if (mentions(words, {"median", "p50"})) return std::pair(quantile, 0.5);
  if (mentions(words, {"min", "minimum", "best", "fastest"})) return std::pair(quantile, 0);
  if (mentions(words, {"max", "maximum", "worst", "slowest"})) return std::pair(quantile, 1);
  if (mentions(words, {"mean", "avg", "average"})) return std::pair(mean, 0);
  if (mentions(words, {"total", "sum"})) return std::pair(sum, 0);
  return std::nullopt;
}

void apply_trim(const Trim& trim, const Readings& readings, ExplainedNumber& number) {
  const std::size_t size = number.end - number.begin;
  const std::size_t count = std::min(trim.count, size);
  switch (trim.kind) {
    case Trim::Kind::skip:
      number.begin += count;
      return;
    case Trim::Kind::last:
      number.begin = number.end - count;
      return;
    case Trim::Kind::first:
      number.end = number.begin + count;
      return;
    case Trim::Kind::batch: {
      const auto later = std::ranges::lower_bound(readings.batches, number.end);
      const auto back = static_cast<std::ptrdiff_t>(trim.count);
      const bool exists = later - readings.batches.begin() > back;
      if (exists && back > 0) number.end = later[-back];
      number.begin = exists ? later[-back - 1] : number.end;
      return;
    }
    case Trim::Kind::block:
      number.begin += trim.count * (size / trim.blocks);
      number.end = number.begin + (size % trim.blocks == 0 ? size / trim.blocks : 0);
      return;
  }
}

std::array<double, 3> statistic_of(std::span<const double> values, const Formula& formula) {
  if (formula.statistic == Statistic::quantile) return quantile_of(values, formula.quantile);
  const auto count = static_cast<double>(values.size());
  const double sum = std::reduce(values.begin(), values.end());
  if (formula.statistic == Statistic::sum) return {sum, sum, sum};
  const double mean = sum / count;
  if (formula.statistic == Statistic::mean) return {mean, mean, mean};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double of_sample = std::sqrt(squares / std::max(count - 1, 1.0));
  return {of_sample, std::sqrt(squares / count), of_sample};
}

std::string describe_formula(const Formula& formula, const ExplainedNumber& number) {
  const std::size_t count = number.end - number.begin;
  return (count == 1 ? "one"
                     : fmt::format("{} of {}", name_of_statistic(formula),
                                   format_number(static_cast<double>(count), 9))) +
         (number.divisor == 1  ? ""
          : number.divisor > 1 ? " ÷ " + format_number(number.divisor, 12)
                               : " × " + format_number(1 / number.divisor, 9));
}

}  // namespace syncscope::trace
