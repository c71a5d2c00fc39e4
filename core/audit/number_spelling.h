#pragma once

#include <optional>
#include <string_view>
#include <vector>

// How programs spell numbers and times.
namespace syncscope::trace {

struct SpeltNumber {
  double value = 0;
  double step = 1;  ///< What its last digit is worth.
  std::size_t from = 0;
  std::size_t digits_end = 0;
  std::size_t to = 0;          ///< After its unit, and any "/step" or "per step".
  std::optional<double> unit;  ///< In nanoseconds, if one of time follows it.
  bool has_other_unit = false;
};

/// Those that are no part of a name. "1,234.5 ms", "1m 23s" and "0:01:23.5" are one each.
std::vector<SpeltNumber> numbers_in(std::string_view line);

/// In nanoseconds, for a label such as "time (ms)" or "step_s".
std::optional<double> time_unit_in(std::string_view label);

}  // namespace syncscope::trace
