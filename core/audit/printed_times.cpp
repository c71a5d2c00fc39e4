#include "core/audit/printed_times.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/audit/timer_intent.h"
#include "core/model/format.h"
#include "core/statistics/statistics.h"

namespace syncscope::trace {
namespace {

/// The indices of the numbers that a report keeps.
std::vector<std::size_t> first_and_last(std::size_t count) {
  constexpr std::size_t kAtEachEnd = 250;
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < count; ++i) {
    if (i < kAtEachEnd || i + kAtEachEnd >= count) kept.push_back(i);
  }
  return kept;
}

PrintedNumber printed_number(const PrintedNumbers& printed, const NumberSeries& series,
                             std::size_t index, std::optional<double> unit) {
  const OutputNumber& number = series.numbers[index];
  return {printed.lines[number.line],
          number.from,
          number.to,
          series.heading,
          unit ? std::optional(Duration{number.value * *unit / 1e3}) : std::nullopt,
          std::nullopt,
          number.line + 1};
}

/// The index of the median.
std::size_t typical_of(const std::vector<PrintedNumber>& numbers) {
  std::vector<std::pair<std::optional<Duration>, std::size_t>> values;
  values.reserve(numbers.size());
  for (const PrintedNumber& number : numbers) values.emplace_back(number.value, values.size());
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2].second;
}

/// A measurement with no true time, such as a cold one, is taken to be like the others.
std::optional<Duration> true_statistic(std::span<const std::optional<Duration>> truths,
                                       const Formula& formula) {
  std::vector<Duration> known;
  for (const std::optional<Duration>& truth : truths) {
    if (truth) known.push_back(*truth);
  }
  if (2 * known.size() < truths.size() || formula.statistic == Statistic::deviation)
    return std::nullopt;
  const Duration usual = median_of(known);
  std::vector<double> values;
  for (const std::optional<Duration>& truth : truths)
    values.push_back(truth.value_or(usual).count());
  return Duration{statistic_of(values, formula).front()};
}

double terms_of(const Formula& formula, const ExplainedNumber& number) {
  return formula.statistic == Statistic::sum ? static_cast<double>(number.end - number.begin) : 1;
}

bool is_near_miss(double repeats, double divisor) {
  return std::fmod(repeats, divisor) != 0 && std::fmod(divisor, repeats) != 0 &&
         repeats < 4 * divisor && divisor < 4 * repeats;
}

/// One turn of a loop may launch a kernel several times, and one launch may do several turns or
/// work on several items. So a count that divides evenly needs a label that rules that out.
Misprint::Kind judge_count(double repeats, double divisor, DividedBy by, bool has_one_kind) {
  using enum Misprint::Kind;
  if (repeats == 1 || std::abs(std::log(repeats / divisor)) < 0.045) return none;
  if (is_near_miss(repeats, divisor) || (by == DividedBy::launches && has_one_kind)) return count;
  const bool is_of_turns = by != DividedBy::unknown;
  if (std::fmod(repeats, divisor) == 0)
    return is_of_turns && has_one_kind && divisor > 1 ? doubtful_count : none;
  return is_of_turns && divisor <= 10 * repeats ? count : doubtful_count;
}

}  // namespace

PrintedTime printed_time(const PrintedNumbers& printed, const PrintedMatch& match,
                         std::span<const std::optional<Duration>> truths,
                         const Misprint& misprint) {
  const double unit = match.series->unit.value_or(match.formula.unit);
  const std::vector<std::size_t> kept = first_and_last(match.numbers.size());
  PrintedTime time{.count = match.numbers.size()};
  for (const std::size_t index : kept) {
    const ExplainedNumber& made = match.numbers[index];
    PrintedNumber& number =
        time.numbers.emplace_back(printed_number(printed, *match.series, made.number, unit));
    const double divisor = misprint.kind == Misprint::Kind::count
                               ? misprint.repeats * terms_of(match.formula, made) /
                                     terms_of(match.formula, match.numbers.back())
                               : made.divisor;
    if (const auto truth =
            true_statistic(truths.subspan(made.begin, made.end - made.begin), match.formula))
      number.truth = *truth / divisor /
                     (misprint.kind == Misprint::Kind::unit ? 1 : match.formula.unit / unit);
  }
  time.typical = time.numbers[typical_of(time.numbers)];
  ExplainedNumber made = std::ranges::max(
      match.numbers, {}, [](const ExplainedNumber& one) { return one.end - one.begin; });
  made.divisor *= match.formula.unit / unit;
  time.arithmetic = describe_formula(match.formula, made);
  return time;
}

PrintedTime printed_time(const PrintedNumbers& printed, const UnmatchedNumbers& unmatched) {
  PrintedTime time{
      .count = unmatched.numbers.size(),
      .note = unmatched.is_ambiguous ? "It has too few digits to tell which timer it is." : ""};
  for (const std::size_t index : first_and_last(time.count))
    time.numbers.push_back(printed_number(printed, *unmatched.series, unmatched.numbers[index],
                                          unmatched.series->unit));
  time.typical = time.numbers[typical_of(time.numbers)];
  return time;
}

Misprint misprint_in(const PrintedMatch& match, std::span<const PrintedMatch* const> all,
                     bool has_one_kind) {
  using enum Misprint::Kind;
  const NumberSeries& series = *match.series;
  const ExplainedNumber& last = match.numbers.back();
  const DividedBy by = divided_by(series.words);
  const double terms = terms_of(match.formula, last);
  Misprint misprint{.factor = match.formula.unit / series.unit.value_or(match.formula.unit),
                    .divisor = last.divisor,
                    .repeats = match.repeats * terms};
  // A time for each item, or for each turn inside a kernel, is divided by a count that no trace
  // shows.
  const bool knows_its_unit = std::ranges::any_of(
      all, [](const PrintedMatch* other) { return other->series->unit == other->formula.unit; });
  if (misprint.factor > 1 &&
      (by == DividedBy::items || (by == DividedBy::iterations && knows_its_unit)))
    return misprint;
  if (misprint.factor != 1) {
    misprint.kind = unit;
    misprint.note = "Its time is printed in the wrong unit.";
    return misprint;
  }
  if (!series.is_time || by == DividedBy::items) return misprint;
  if (terms > 1 && is_near_miss(terms, misprint.divisor)) misprint.repeats = terms;
  misprint.kind = judge_count(misprint.repeats, misprint.divisor, by, has_one_kind);
  if (misprint.kind == count && match.divides_some_work && !has_one_kind &&
      misprint.repeats != terms)
    misprint.kind = none;
  misprint.note =
      fmt::format("Its work repeats {} times, and its time is divided by {}.",
                  format_number(misprint.repeats, 12), format_number(misprint.divisor, 12));
  return misprint;
}

}  // namespace syncscope::trace
