#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/units.h"

namespace syncscope {

/// `digits` significant digits, with no exponent and no trailing zeros: 0.125, 3.8, 263, 12,800.
std::string format_number(double value, int digits = 3);
std::string format_duration(Duration time, int digits = 3);
/// Exact: "64 Mi" for a multiple of a power of 1024, otherwise "1,000".
std::string format_count(Size count);
std::string format_bytes(Bytes bytes, int digits = 3);
std::string format_bandwidth(double bytes_per_second, int digits = 3);
std::string format_flop_rate(double flops_per_second, int digits = 3);
std::string format_ratio(double ratio);
/// A share of one as a percentage.
std::string format_share(double share);
std::string format_quantity(Quantity quantity, double value, int digits = 3);
/// "1 point", "1,200 points"
std::string format_plural(std::integral auto count, std::string_view noun) {
  return format_number(static_cast<double>(count)) + " " + std::string(noun) +
         (count == 1 ? "" : "s");
}
std::string capitalised(std::string text);

/// The parts that are not empty, with `separator` between them.
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// "a", "a and b", "a, b and c"; a long list ends in "and 4 more".
std::string format_list(const std::vector<std::string>& items);

}  // namespace syncscope
