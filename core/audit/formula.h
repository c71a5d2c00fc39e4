#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "core/trace/trace.h"

// The arithmetic that leads from a timer's measurements to a printed number.
namespace syncscope::trace {

enum class Statistic : std::uint8_t { mean, sum, quantile, deviation };

/// Which measurements a number is made of, before any are set aside.
enum class Reach : std::uint8_t {
  since_last,  ///< Those since the series' previous number.
  so_far,      ///< All since the program last reset its tally.
  in_turn,     ///< Those since then, shared out among the numbers that are printed together.
};

struct Trim {
  enum class Kind : std::uint8_t { skip, last, first, block, batch };

  Kind kind = Kind::skip;
  std::size_t count = 0;  ///< For a block, its index; for a batch, how many follow it.
  std::size_t blocks = 1;

  bool operator==(const Trim&) const = default;
};

struct Formula {
  Reach reach = Reach::since_last;
  Trim trim;
  Statistic statistic = Statistic::mean;
  double quantile = 0;
  double unit = 1;      ///< In nanoseconds.
  double divisor = 1;   ///< Zero: as often as the work repeats in the measurement.
  double quantum = 0;   ///< The program cut each measurement down to steps of so many nanoseconds.
  double rounding = 0;  ///< That of its readings.
};

/// A timer's measurements, in the order in which the program learnt them.
struct Readings {
  std::vector<Time> known_at;
  std::vector<double> values;                  ///< In nanoseconds.
  std::vector<double> sums{0};                 ///< Of those before each.
  std::function<double(std::size_t)> repeats;  ///< How often the work repeats in one.

  /// Where the program began to read a batch of events that it had queued together.
  std::vector<std::size_t> batches;
  double rounding = 0;  ///< See FoundTimer.
  mutable std::map<std::tuple<std::size_t, std::size_t, Statistic, double>, std::array<double, 3>>
      statistics;

  void add(Time at, double value) {
    known_at.push_back(at);
    values.push_back(value);
    sums.push_back(sums.back() + value);
  }
  std::size_t count_at(Time time) const;
};

struct ExplainedNumber {
  std::size_t number = 0;  ///< In its series.
  // The measurements.
  std::size_t begin = 0;
  std::size_t end = 0;
  double divisor = 1;
};

/// Narrows a number's measurements down. It leaves none if the trim does not suit them.
void apply_trim(const Trim& trim, const Readings& readings, ExplainedNumber& number);

/// The statistic, with its quantile, that words such as "best" or "avg" name.
std::optional<std::pair<Statistic, double>> named_statistic(std::string_view words);

/// By each of its definitions, the commonest first. There must be a value.
std::array<double, 3> statistic_of(std::span<const double> values, const Formula& formula);

/// A plain sum is a total, which may well include a first call.
inline bool is_average(const Formula& formula, const ExplainedNumber& number) {
  return number.end > number.begin + 1 &&
         (formula.statistic == Statistic::mean ||
          (formula.statistic == Statistic::sum && number.divisor > 1));
}

/// Of its measurements: "one", or "mean of 10 ÷ 100".
std::string describe_formula(const Formula& formula, const ExplainedNumber& number);

}  // namespace syncscope::trace
