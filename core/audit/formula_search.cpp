#include "core/audit/formula_search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace syncscope::trace {
namespace {

/// Formulas are weighed on so many numbers of a series.
constexpr std::size_t kWeighed = 200;
/// A time lies somewhere in about six powers of ten, which is worth this much beside its digits.
constexpr double kBitsOfMagnitude = 3;
/// Another statistic of the same measurements shares their leading digits, so it adds little.
constexpr double kBitsOfANeighbour = 2;

template <class Choice>
using Priced = std::vector<std::pair<Choice, double>>;

double log2_of(std::size_t count) { return std::log2(static_cast<double>(count)); }

/// What it takes to say which of all the numbers a formula explains.
double bits_to_choose(std::size_t some, std::size_t all) {
  const auto log_factorial = [](std::size_t count) {
    return std::lgamma(static_cast<double>(count) + 1);
  };
  return (log_factorial(all) - log_factorial(some) - log_factorial(all - some)) / std::numbers::ln2;
}

/// The most precise number counts in full. The others count only as far as they vary.
class EvidenceSum {
 public:
  explicit EvidenceSum(const NumberSeries& series)
      : bonus_(series.is_time ? kBitsOfMagnitude : 0) {}

  void add(double value, double width) {
    const double bits = std::log2(1 + value / width);
    most_ = std::max(most_, bits);
    if (count_++ > 0) rest_ += std::min(bits, std::log2(1 + std::abs(value - previous_) / width));
    previous_ = value;
  }
  double bits() const {
    return count_ == 0 ? -std::numeric_limits<double>::infinity() : bonus_ + most_ + rest_;
  }

 private:
  double bonus_;
  double most_ = 0;
  double rest_ = 0;
  double previous_ = 0;
  std::size_t count_ = 0;
};

Priced<Trim> trims_for(const Readings& readings, std::span<const Trim> known_trims,
                       std::size_t size, bool names_statistic) {
  using enum Trim::Kind;
  Priced<Trim> trims{{{}, 0}};
  if (size == 1) return trims;
  for (const Trim& known : known_trims) trims.emplace_back(known, 0.2);
  trims.insert(trims.end(), {{{last, 1}, names_statistic ? 1.5 : 0}, {{first, 1}, 2}});
  constexpr std::size_t kMostBatches = 64;
  for (std::size_t back = 0; back < std::min(readings.batches.size(), kMostBatches); ++back)
    trims.push_back({{batch, back}, 0.5 + log2_of(1 + back)});
  for (const std::size_t count :
       {1U, 2U, 3U, 4U, 5U, 8U, 10U, 15U, 16U, 20U, 25U, 30U, 50U, 100U, 200U, 500U, 1000U}) {
    if (count + 1 < size) trims.push_back({{skip, count}, 2 + log2_of(count) / 2});
    if (count > 1 && count < size) trims.push_back({{last, count}, 3 + log2_of(count) / 2});
  }
  constexpr std::size_t kMostBlocks = 24;
  for (std::size_t blocks = 2; blocks <= std::min(size, kMostBlocks); ++blocks) {
    for (std::size_t index = 0; size % blocks == 0 && index < blocks; ++index)
      trims.push_back({{block, index, blocks}, 2 + log2_of(blocks)});
  }
  return trims;
}

Priced<double> units_for(const NumberSeries& series) {
  if (!series.unit) return {{1e9, 1}, {1e6, 1}, {1e3, 2}, {1, 3}};
  const double unit = *series.unit;
  return {{unit, 0}, {unit * 1e3, 3}, {unit / 1e3, 3}, {unit * 1e6, 5}, {unit / 1e6, 5}};
}

/// A power of two, or a power of ten times a small number.
bool is_round(double count) {
  double rest = count;
  while (std::fmod(rest, 10) == 0) rest /= 10;
  return rest <= 5 || rest == 25 || std::exp2(std::round(std::log2(count))) == count;
}

/// Some whole number fits any ratio that is large enough, so an odd one costs all its digits.
double cost_of_divisor(double divisor, double repeats) {
  if (std::fmod(repeats, divisor) == 0) return 3;
  return std::min(is_round(divisor) ? 5 : 4 + std::log2(divisor),
                  3 + std::log2(1 + std::abs(divisor - repeats)));
}

/// A whole number is as often cut down as rounded.
double cut_off_of(const OutputNumber& number) { return number.step == 1 ? 0.5 : 0; }

/// In the number's own unit: how wide a range of results would be printed as it is.
double width_of(const OutputNumber& number, const Formula& formula, const ExplainedNumber& made) {
  const auto count = static_cast<double>(made.end - made.begin);
  const double terms = formula.statistic == Statistic::sum ? count : 1;
  constexpr double kErrorOfAFloat = 2.4e-7;
  return number.step + cut_off_of(number) + number.value * kErrorOfAFloat * (2 + std::sqrt(count)) +
         2 * terms * std::max(formula.quantum, formula.rounding) / formula.unit / made.divisor;
}

/// Measurements that were cut down to whole steps add up to whole steps.
bool suits_quantum(const OutputNumber& number, const Formula& formula,
                   const ExplainedNumber& made) {
  if (formula.quantum == 0) return true;
  const double terms = formula.statistic == Statistic::mean
                           ? static_cast<double>(made.end - made.begin)
                       : formula.statistic == Statistic::sum ? 1
                                                             : 2;
  const double steps = terms * formula.unit * made.divisor / formula.quantum;
  return std::abs(std::remainder(number.value * steps, 1)) <=
         (number.step + number.value * 1e-6) * steps;
}

bool gives(double value, const OutputNumber& number, const Formula& formula,
           const ExplainedNumber& made) {
  return 2 * std::abs(value / formula.unit / made.divisor - number.value -
                      cut_off_of(number) / 2) <=
             width_of(number, formula, made) &&
         suits_quantum(number, formula, made);
}

std::array<double, 3> value_for(const Readings& readings, const Formula& formula,
                                const ExplainedNumber& made, std::int64_t& steps_left) {
  const std::size_t count = made.end - made.begin;
  --steps_left;
  if (formula.statistic > Statistic::sum) {
    constexpr std::size_t kWorthKeeping = 64;
    const auto key = std::tuple(made.begin, made.end, formula.statistic, formula.quantile);
    if (const auto known = readings.statistics.find(key); known != readings.statistics.end())
      return known->second;
    steps_left -= static_cast<std::int64_t>(count);
    const std::array<double, 3> values =
        statistic_of(std::span(readings.values).subspan(made.begin, count), formula);
    return count < kWorthKeeping ? values : readings.statistics[key] = values;
  }
  const double value = (readings.sums[made.end] - readings.sums[made.begin]) /
                       (formula.statistic == Statistic::sum ? 1 : static_cast<double>(count));
  return {value, value, value};
}

/// A number's measurements, with none set aside yet.
ExplainedNumber reach_of(const NumberSeries& series, std::size_t index, const Readings& readings,
                         Reach reach) {
  const std::vector<OutputNumber>& numbers = series.numbers;
  ExplainedNumber made{index, 0, readings.count_at(numbers[index].at)};
  if (made.end == 0 || reach == Reach::so_far) return made;
  const auto first =
      std::ranges::lower_bound(numbers, readings.known_at[made.end - 1], {}, &OutputNumber::at);
  if (first != numbers.begin()) made.begin = readings.count_at((first - 1)->at);
  if (reach == Reach::since_last) return made;
  const auto end =
      made.end == readings.known_at.size()
          ? numbers.end()
          : std::ranges::lower_bound(numbers, readings.known_at[made.end], {}, &OutputNumber::at);
  const auto turn = index - static_cast<std::size_t>(first - numbers.begin());
  const auto turns = static_cast<std::size_t>(end - first);
  apply_trim(readings.batches.size() > 1 ? Trim{Trim::Kind::batch, turns - 1 - turn}
                                         : Trim{Trim::Kind::block, turn, turns},
             readings, made);
  return made;
}

}  // namespace

struct FormulaSearch::Trial {
  const Readings& readings;
  double least_weight;
  std::optional<Fit> best;
};

FormulaSearch::FormulaSearch(const NumberSeries& series, std::span<const std::size_t> open,
                             std::int64_t& steps_left)
    : series_(series), open_(open), steps_left_(steps_left) {
  const auto weighed = open.first(std::min(open.size(), kWeighed));
  EvidenceSum evidence(series);
  for (const std::size_t index : weighed)
    evidence.add(series.numbers[index].value, series.numbers[index].step);
  most_weight_ = evidence.bits() + kBitsOfANeighbour * static_cast<double>(series.beside.size());
  const std::size_t most_precise = std::ranges::max(weighed, {}, [&](std::size_t index) {
    return series.numbers[index].value / series.numbers[index].step;
  });
  const std::set<std::size_t> probes{weighed[weighed.size() > 1 ? 1 : 0], most_precise,
                                     weighed.back()};
  probes_ = {probes.begin(), probes.end()};
}

std::optional<Fit> FormulaSearch::best_fit(const Readings& readings,
                                           std::span<const Trim> known_trims, double cost,
                                           double least_weight) {
  Trial trial{readings, least_weight};
  for (const std::size_t index : probes_) {
    for (const auto& [reach, price] :
         {std::pair{Reach::since_last, 0}, {Reach::so_far, 1}, {Reach::in_turn, 1}}) {
      const ExplainedNumber whole = reach_of(series_, index, readings, reach);
      if (whole.begin == whole.end || (reach != Reach::since_last && series_.numbers.size() == 1))
        continue;
      for (const auto& [trim, trim_price] : trims_for(
               readings, known_trims, whole.end - whole.begin, series_.statistic.has_value())) {
        ExplainedNumber probe = whole;
        apply_trim(trim, readings, probe);
        if (probe.begin == probe.end) continue;
        try_statistics(trial, {.reach = reach, .trim = trim, .rounding = readings.rounding}, probe,
                       cost + price + trim_price);
      }
    }
  }
  return trial.best;
}

void FormulaSearch::try_statistics(Trial& trial, Formula formula, const ExplainedNumber& probe,
                                   double cost) {
  const auto attempt = [&](Statistic statistic, double quantile, double price) {
    const bool is_named = series_.statistic == std::pair(statistic, quantile);
    if (is_named) price = std::min(price, 0.3);
    if (most_weight_ - cost - price < trial.least_weight ||
        (steps_left_ < 0 && (cost + price > 4 || (statistic > Statistic::sum && !is_named))))
      return;
    formula.statistic = statistic;
    formula.quantile = quantile;
    std::optional<double> tried;
    for (const double value : value_for(trial.readings, formula, probe, steps_left_)) {
      if (std::exchange(tried, value) != value)
        try_scales(trial, formula, probe, value, cost + price);
    }
  };
  if (probe.end - probe.begin == 1) return attempt(Statistic::mean, 0, 0);
  attempt(Statistic::mean, 0, 1);
  attempt(Statistic::sum, 0, 2);
  attempt(Statistic::deviation, 0, 3);
  for (const auto& [quantile, price] : {std::pair{0.5, 2},
                                        {0.0, 2},
                                        {1.0, 3},
                                        {0.2, 5},
                                        {0.8, 5},
                                        {0.25, 5},
                                        {0.75, 5},
                                        {0.1, 5},
                                        {0.9, 5},
                                        {0.95, 5},
                                        {0.99, 5}})
    attempt(Statistic::quantile, quantile, price);
}

void FormulaSearch::try_scales(Trial& trial, Formula formula, const ExplainedNumber& probe,
                               double value, double cost) {
  const OutputNumber& number = series_.numbers[probe.number];
  const auto attempt = [&](double divisor, double price) {
    ExplainedNumber made = probe;
    made.divisor = divisor == 0 ? trial.readings.repeats(probe.end - 1) : divisor;
    formula.divisor = divisor;
    for (const double quantum : {0.0, 1e3, number.step * formula.unit, 1e6}) {
      formula.quantum = quantum;
      if (gives(value, number, formula, made))
        weigh(trial, formula, price + (quantum > 0 ? 1.5 : 0));
    }
  };
  for (const auto& [unit, unit_price] : units_for(series_)) {
    formula.unit = unit;
    const double price = cost + unit_price;
    if (most_weight_ - price < trial.least_weight) continue;
    attempt(1, price);
    const double ratio = value / unit / std::max(number.value, number.step);
    constexpr double kLargestDivisor = 1e9;
    if (ratio < 1.5 || ratio > kLargestDivisor) continue;
    const double repeats = trial.readings.repeats(probe.end - 1);
    if (repeats > 1) attempt(0, price + 1);
    const double tens = std::pow(10, std::max(std::floor(std::log10(ratio)) - 1, 0.0));
    for (const double divisor : std::set{std::round(ratio), std::round(ratio / tens) * tens,
                                         std::exp2(std::round(std::log2(ratio)))})
      attempt(divisor, price + cost_of_divisor(divisor, repeats));
  }
}

void FormulaSearch::weigh(Trial& trial, const Formula& formula, double cost) {
  if (most_weight_ - cost < trial.least_weight) return;
  std::vector<ExplainedNumber> explained;
  const double weight = weight_of(trial.readings, formula, kWeighed, explained) - cost;
  if (weight < trial.least_weight) return;
  trial.best = {formula, cost, weight};
  trial.least_weight = weight + 0.01;
}

double FormulaSearch::weight_of(const Readings& readings, const Formula& formula, std::size_t most,
                                std::vector<ExplainedNumber>& explained) const {
  const auto numbers = open_.first(std::min(open_.size(), most));
  EvidenceSum evidence(series_);
  const auto explains = [&](ExplainedNumber made) {
    apply_trim(formula.trim, readings, made);
    if (made.begin == made.end) return false;
    made.divisor = formula.divisor == 0 ? readings.repeats(made.end - 1) : formula.divisor;
    const OutputNumber& number = series_.numbers[made.number];
    if (std::ranges::none_of(value_for(readings, formula, made, steps_left_),
                             [&](double value) { return gives(value, number, formula, made); }))
      return false;
    evidence.add(number.value, width_of(number, formula, made));
    explained.push_back(made);
    return true;
  };
  double resets = 0;
  std::size_t reset_at = 0;
  for (const std::size_t index : numbers) {
    ExplainedNumber made = reach_of(series_, index, readings, formula.reach);
    made.begin = std::max(made.begin, reset_at);
    if (explains(made) || formula.reach != Reach::so_far || explained.empty()) continue;
    // The tally may have been reset since the previous number, as at the start of an epoch.
    const std::size_t since = reach_of(series_, index, readings, Reach::since_last).begin;
    constexpr std::size_t kMostTried = 128;
    for (made.begin = since; made.begin < std::min(made.end, since + kMostTried); ++made.begin) {
      if (!explains(made)) continue;
      reset_at = made.begin;
      resets += 1 + log2_of(made.end - since);
      break;
    }
  }
  return evidence.bits() - resets - bits_to_choose(explained.size(), numbers.size()) +
         (explained.empty() ? 0 : bits_beside(readings, formula, explained.front()));
}

double FormulaSearch::bits_beside(const Readings& readings, Formula formula,
                                  const ExplainedNumber& made) const {
  if (series_.statistic != std::pair(formula.statistic, formula.quantile)) return 0;
  double bits = 0;
  for (const NumberSeries* other : series_.beside) {
    const auto number =
        std::ranges::find(other->numbers, series_.numbers[made.number].line, &OutputNumber::line);
    if (!other->statistic || number == other->numbers.end()) continue;
    std::tie(formula.statistic, formula.quantile) = *other->statistic;
    if (std::ranges::any_of(value_for(readings, formula, made, steps_left_),
                            [&](double value) { return gives(value, *number, formula, made); }))
      bits += kBitsOfANeighbour;
  }
  return bits;
}

std::vector<ExplainedNumber> FormulaSearch::explain(const Readings& readings,
                                                    const Formula& formula, bool is_sample) const {
  // A running median of a long series would take quadratic time.
  const bool is_slow = formula.statistic > Statistic::sum && formula.reach == Reach::so_far &&
                       formula.trim.kind == Trim::Kind::skip;
  std::vector<ExplainedNumber> explained;
  weight_of(readings, formula,
            is_sample ? kWeighed
            : is_slow ? 10 * kWeighed
                      : open_.size(),
            explained);
  return explained;
}

}  // namespace syncscope::trace
