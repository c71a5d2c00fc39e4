#include "core/model/size_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/names.h"

namespace syncscope {
namespace {

/// Reads a number that starts with a digit off the front of `text`. A double would round 2^53 + 1
/// into range.
std::optional<long double> take_number(std::string_view& text) {
  if (text.empty() || text[0] < '0' || text[0] > '9') return std::nullopt;
  long double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  text = trimmed(text.substr(static_cast<std::size_t>(end - text.data())));
  return error == std::errc{} ? value : HUGE_VAL;
}

std::optional<double> suffix_factor(std::string_view suffix) {
  const std::string unit = lower_case(suffix);
  if (unit.empty() || unit == "b") return 1;
  const std::size_t prefix = std::string_view("kmgt").find(unit[0]);
  if (prefix == std::string_view::npos) return std::nullopt;
  const auto power = static_cast<double>(prefix + 1);
  const std::string rest = unit.substr(1);
  if (rest == "b") return std::pow(1000.0, power);
  if (rest.empty() || rest == "i" || rest == "ib") return std::pow(1024.0, power);
  return std::nullopt;
}

void add_size(std::vector<Size>& sizes, Size size) {
  if (sizes.size() == kMostSizes) {
    throw InputError(
        fmt::format("more than {} sizes; use a larger step", format_count(kMostSizes)));
  }
  sizes.push_back(size);
}

void add_geometric(std::vector<Size>& sizes, Size first, Size last, std::string_view step) {
  std::string_view rest = trimmed(step.substr(1));
  const auto factor = static_cast<double>(take_number(rest).value_or(0));
  if (!rest.empty() || factor < 1.001) {
    throw InputError(fmt::format("the step {} needs a factor above 1, as in x2", in_quotes(step)));
  }
  if (first == 0) throw InputError("a range that multiplies cannot start at 0");
  for (int i = 0;; ++i) {
    const double size = std::round(static_cast<double>(first) * std::pow(factor, i));
    if (size > static_cast<double>(last)) return;
    if (i == 0 || static_cast<Size>(size) != sizes.back()) add_size(sizes, static_cast<Size>(size));
  }
}

void add_range(std::vector<Size>& sizes, std::string_view range) {
  const std::vector<std::string_view> parts = split(range, ':');
  const std::string_view step = parts.size() == 2 ? "x2" : trimmed(parts[2]);
  if (parts.size() > 3 || step.find_first_of("xX*+") != 0) {
    throw InputError(
        fmt::format("{} is not a range; write FIRST:LAST:x2 or FIRST:LAST:+100", in_quotes(range)));
  }
  const Size first = parse_size(parts[0]);
  const Size last = parse_size(parts[1]);
  if (last < first) {
    throw InputError(fmt::format("the range {} ends before it starts", in_quotes(range)));
  }
  if (step[0] != '+') return add_geometric(sizes, first, last, step);
  const Size increment = parse_size(step.substr(1));
  if (increment == 0) throw InputError("the step +0 never reaches the end of its range");
  for (Size size = first; size <= last; size += increment) add_size(sizes, size);
}

void add_item(std::vector<Size>& sizes, std::string_view item) {
  if (item.size() > 1 && item[0] == '0' && item[1] >= '0' && item[1] <= '9') {
    throw InputError(
        fmt::format("{} starts with a zero; commas separate sizes, so write 1000 and not 1,000",
                    in_quotes(item)));
  }
  if (item.find(':') != std::string_view::npos) return add_range(sizes, item);
  add_size(sizes, parse_size(item));
}

}  // namespace

Size parse_size(std::string_view text) {
  text = trimmed(text);
  if (text.empty()) throw InputError("a size is missing; write sizes such as 1000,64K or 2:1M:x2");
  std::string_view rest = text;
  std::optional<long double> value = take_number(rest);
  if (value && rest.starts_with('^')) {
    rest = trimmed(rest.substr(1));
    const std::optional<long double> exponent = take_number(rest);
    value = exponent ? std::optional(std::pow(*value, *exponent)) : std::nullopt;
  }
  const std::optional<double> factor = suffix_factor(rest);
  if (!value || !factor) {
    throw InputError(
        fmt::format("{} is not a size; write one such as 1000, 64K, 2^20 or 1e6", in_quotes(text)));
  }
  const long double size = *value * *factor;
  if (size > static_cast<long double>(kLargestSize)) {
    throw InputError(fmt::format("{} is past the largest size, 2^53", in_quotes(text)));
  }
  // 1.1MB is whole, though its double is not quite.
  if (std::abs(size - std::round(size)) > std::min(size * 1e-15L, 1e-3L)) {
    throw InputError(fmt::format("{} is not a whole number", in_quotes(text)));
  }
  return static_cast<Size>(std::round(size));
}

std::vector<Size> parse_sizes(std::string_view text, std::string_view field) {
  std::vector<Size> sizes;
  try {
    for (const std::string_view item : split(text, ',')) add_item(sizes, trimmed(item));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}.", field, error.what()));
  }
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

}  // namespace syncscope
