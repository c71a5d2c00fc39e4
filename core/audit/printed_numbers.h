#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/audit/formula.h"
#include "core/trace/trace.h"

namespace syncscope::trace {

/// A number in a program's output.
struct OutputNumber {
  Time at{};  ///< When it was printed.
  double value = 0;
  double step = 1;  ///< What its last digit is worth.
  std::size_t line = 0;
  // With its label and its unit, in bytes of the line.
  std::size_t from = 0;
  std::size_t to = 0;
};

/// The numbers at one position of the lines that differ only in their numbers, or in one column of
/// a table.
struct NumberSeries {
  std::vector<OutputNumber> numbers;
  std::string label;
  std::string heading;  ///< Of a table's cell: its row and its column.
  std::string words;    ///< All that the line and its heading say, but for other numbers' labels.
  std::optional<double> unit;  ///< In nanoseconds, if it names one of time.
  bool is_time = false;        ///< By its unit or its label.
  std::optional<std::pair<Statistic, double>> statistic;  ///< That it names, with its quantile.
  /// The other statistics on its lines, as in "min, max, mean".
  std::vector<const NumberSeries*> beside;
};

struct PrintedNumbers {
  std::vector<std::string> lines;
  std::vector<NumberSeries> series;  ///< In the order of their first numbers.
};

/// Those that are times, and those that have enough digits to be matched though nothing says so.
PrintedNumbers printed_numbers(const ProcessTrace& process);

}  // namespace syncscope::trace
