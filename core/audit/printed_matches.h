#pragma once

#include "core/audit/printed_numbers.h"
#include "core/audit/reading_sources.h"

namespace syncscope::trace {

/// Some numbers of a series, and the measurements that they are made of.
struct PrintedMatch {
  const NumberSeries* series = nullptr;
  Formula formula;
  std::vector<UseId> uses;  ///< What the numbers' ranges refer to.
  std::vector<ExplainedNumber> numbers;
  double repeats = 1;  ///< How often the work repeats in the last of its measurements.
  bool divides_some_work =
      false;  ///< There, the count of some kernel or of all is a multiple of its divisor.
};

/// Numbers that are called times, and that no timer gives.
struct UnmatchedNumbers {
  const NumberSeries* series = nullptr;
  std::vector<std::size_t> numbers;
  bool is_ambiguous = false;  ///< Or that several give.
};

struct PrintedMatches {
  std::vector<PrintedMatch> matched;
  std::vector<UnmatchedNumbers> unmatched;
};

/// Finds the timer and the formula behind each series. A candidate that is printed becomes a timer.
PrintedMatches match_printed(const PrintedNumbers& printed, std::vector<FoundTimer>& timers,
                             const ProcessFacts& facts, const std::vector<ThreadQueue>& queues);

}  // namespace syncscope::trace
