#include "core/model/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace syncscope {
namespace {

std::string group_thousands(std::string number) {
  const std::size_t first = number.starts_with('-') ? 1 : 0;
  for (std::size_t at = std::min(number.find('.'), number.size()); at > first + 3; at -= 3) {
    number.insert(at - 3, ",");
  }
  return number;
}

std::string in_best_unit(double value, double step, std::initializer_list<const char*> units,
                         int digits = 3) {
  const auto* unit = units.begin();
  // Step up as soon as rounding would reach the next unit: "1 ms", never "1,000 µs".
  const double rounds_up = step * (1 - 0.5 * std::pow(10.0, -digits));
  while (std::abs(value) >= rounds_up && unit + 1 != units.end()) {
    value /= step;
    ++unit;
  }
  return fmt::format("{} {}", format_number(value, digits), *unit);
}

}  // namespace

std::string format_number(double value, int digits) {
  if (value == 0) return "0";
  if (!std::isfinite(value)) return "–";
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value))));
  std::string text = fmt::format("{:.{}f}", value, std::clamp(digits - 1 - magnitude, 0, 12));
  if (text.find('.') != std::string::npos) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return group_thousands(text);
}

std::string format_duration(Duration time, int digits) {
  // Less than a picosecond is what rounding leaves of a difference.
  if (std::abs(time.count()) < 1e-6) return "0 µs";
  return in_best_unit(time.count() * 1000, 1000, {"ns", "µs", "ms", "s"}, digits);
}

std::string format_count(Size count) {
  // Ten to the twelfth happens to be a multiple of 1024, but nobody means it so.
  if (count % 1'000'000 == 0) return group_thousands(std::to_string(count));
  std::string suffix;
  for (const char* unit : {" Ki", " Mi", " Gi", " Ti"}) {
    if (count == 0 || count % kKi != 0) break;
    count /= kKi;
    suffix = unit;
  }
  return group_thousands(std::to_string(count)) + suffix;
}

std::string format_bytes(Bytes bytes, int digits) {
  return in_best_unit(bytes.value(), 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}, digits);
}

std::string format_bandwidth(double bytes_per_second, int digits) {
  // DRAM rates are compared in GB/s, so they stay in it well past a thousand.
  if (bytes_per_second >= 1e12 && bytes_per_second < 1e13) {
    return format_number(bytes_per_second / 1e9, digits) + " GB/s";
  }
  return in_best_unit(bytes_per_second, 1000, {"B/s", "kB/s", "MB/s", "GB/s", "TB/s", "PB/s"},
                      digits);
}

std::string format_flop_rate(double flops_per_second, int digits) {
  return in_best_unit(flops_per_second, 1000,
                      {"FLOP/s", "kFLOP/s", "MFLOP/s", "GFLOP/s", "TFLOP/s", "PFLOP/s", "EFLOP/s"},
                      digits);
}

std::string format_ratio(double ratio) { return format_number(ratio, ratio < 10 ? 3 : 2) + "×"; }

std::string format_share(double share) { return format_number(share * 100, 2) + "%"; }

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
    text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

std::string format_quantity(Quantity quantity, double value, int digits) {
  const bool whole = value >= 0 && value < 1e19 && value == std::floor(value);
  switch (quantity) {
    case Quantity::count:
      return whole ? format_count(static_cast<Size>(value)) : format_number(value);
    case Quantity::bytes:
      return whole ? format_bytes({static_cast<Size>(value)}, digits) : format_number(value) + " B";
    case Quantity::time:
      return format_duration(Duration{value}, digits);
    case Quantity::bandwidth:
      return format_bandwidth(value, digits);
    case Quantity::flop_rate:
      return format_flop_rate(value, digits);
    case Quantity::ratio:
      return format_number(value, digits) + "×";
    case Quantity::share:
      return format_number(value * 100, digits) + "%";
    case Quantity::plain:
      break;
  }
  return format_number(value, digits);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (!text.empty() && !part.empty()) text += separator;
    text += part;
  }
  return text;
}

std::string format_list(const std::vector<std::string>& items) {
  constexpr std::size_t kShown = 4;
  if (items.size() < 2) return join(items, "");
  if (items.size() > kShown + 1) {
    return fmt::format("{} and {} more", join({items.begin(), items.begin() + kShown}, ", "),
                       items.size() - kShown);
  }
  return join({items.begin(), items.end() - 1}, ", ") + " and " + items.back();
}

}  // namespace syncscope
