#include "core/io/import/numerals.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of(kDigits), text.size());
}

/// The length of a space or an apostrophe that sets off the three digits after it; otherwise 0.
std::size_t group_gap(std::string_view text) {
  for (const std::string_view gap : {" ", "'", "\u00A0", "\u202F", "\u2009", "’"}) {
    if (text.starts_with(gap) && leading_digits(text.substr(gap.size())) == 3) return gap.size();
  }
  return 0;
}

std::string take_exponent(std::string_view& text) {
  if (text.find_first_of("eE^") != 0) return {};
  const std::size_t start = text.find_first_of("+-") == 1 ? 2 : 1;
  const std::size_t length = leading_digits(text.substr(start));
  if (length == 0) return {};
  std::string exponent(text.substr(0, start + length));
  text.remove_prefix(exponent.size());
  return exponent;
}

/// Whether every `separator` sets off three digits, after a first group that can lead a number.
bool is_grouped(std::string_view whole, char separator) {
  if (whole.starts_with('-')) whole.remove_prefix(1);
  const std::vector<std::string_view> groups = split(whole, separator);
  if (groups.size() == 1) return true;
  const auto is_three = [](std::string_view group) { return is_count(group) && group.size() == 3; };
  return !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
         std::all_of(groups.begin() + 1, groups.end(), is_three);
}

/// The unit may stand after either number, or both.
std::optional<Numeral> with_spread(std::string_view centre, std::string_view spread) {
  std::optional<Numeral> numeral = numeral_of(centre);
  const std::optional<Numeral> second = numeral_of(spread);
  if (!numeral || !second) return std::nullopt;
  if (numeral->unit.empty() && second->unit != "%") numeral->unit = second->unit;
  numeral->spread = spread;
  return numeral;
}

/// A second time or a bare number in the brackets would be a value that no heading accounts for.
std::optional<Numeral> with_remark(std::string_view cell, std::string_view remark) {
  const std::optional<Numeral> second = numeral_of(remark);
  if (time_unit_of(remark) || remark.starts_with("±") || remark.starts_with("+/-"))
    return numeral_of(std::string(cell).append(remark));
  if (second && (second->unit.empty() || time_unit_of(second->unit))) return std::nullopt;
  return numeral_of(trimmed(cell));
}

bool spells_nan(std::string_view cell) {
  const std::string text = lower_case(cell);
  if (text.find_first_of("1#ni\xE2") != 0) return false;
  if (text.starts_with("1.#") || (text.starts_with('#') && text.ends_with('!'))) return true;
  return std::ranges::any_of(std::array{"nan", "inf", "infinity", "∞"}, [&](std::string_view word) {
    const std::string_view unit = text.starts_with(word) ? trimmed(cell.substr(word.size())) : "?";
    return unit.empty() || unit == "%" || unit.ends_with("B/s") || time_unit_of(unit);
  });
}

std::optional<Numeral> plain_numeral(std::string_view cell) {
  Numeral numeral;
  for (const std::string_view lead : {"≈", "~", "+", "-", "−"}) {
    if (!cell.starts_with(lead)) continue;
    cell = trimmed(cell.substr(lead.size()));
    if (lead == "-" || lead == "−") numeral.digits = "-";
  }
  if ((leading_digits(cell) == 0 || has(cell, "#")) && spells_nan(cell)) return Numeral{"nan"};
  const std::size_t sign = numeral.digits.size();
  while (!cell.empty()) {
    if (numeral.digits.size() > sign) cell.remove_prefix(group_gap(cell));
    const bool is_mark = (cell[0] == '.' || cell[0] == ',') && leading_digits(cell.substr(1)) > 0;
    if (!is_digit(cell[0]) && !is_mark) break;
    numeral.digits += cell[0];
    cell.remove_prefix(1);
  }
  numeral.exponent = take_exponent(cell);
  if (cell.starts_with("\u00A0")) cell.remove_prefix(2);
  // A full stop, or the star of a footnote.
  numeral.unit = trimmed(cell.substr(0, cell.find_last_not_of(".*") + 1));
  const bool is_unit = numeral.unit.find_first_of("0123456789,;:|-\t ") == std::string::npos;
  return numeral.digits.size() > sign && is_unit ? std::optional(numeral) : std::nullopt;
}

}  // namespace

std::optional<Numeral> numeral_of(std::string_view cell) {
  constexpr std::size_t kLongestNumeral = 64;
  if (cell.size() > kLongestNumeral) return std::nullopt;
  if (const std::size_t at = cell.rfind('('); at != std::string_view::npos && cell.ends_with(')'))
    return with_remark(cell.substr(0, at), cell.substr(at + 1, cell.size() - at - 2));
  for (const std::string_view sign : kPlusOrMinus) {
    if (const std::size_t at = cell.find(sign); at != std::string_view::npos && at > 0)
      return with_spread(trimmed(cell.substr(0, at)), trimmed(cell.substr(at + sign.size())));
  }
  // "2^10 = 1024"
  if (cell.starts_with("2^") && has(cell, "=")) cell = trimmed(cell.substr(cell.find('=') + 1));
  return plain_numeral(cell);
}

std::optional<DecimalMark> Numeral::implied_mark() const {
  const bool as_point = value(DecimalMark::point).has_value();
  if (as_point == value(DecimalMark::comma).has_value()) return std::nullopt;
  return as_point ? DecimalMark::point : DecimalMark::comma;
}

std::optional<double> Numeral::value(DecimalMark mark) const {
  const char decimal = mark == DecimalMark::point ? '.' : ',';
  const char separator = mark == DecimalMark::point ? ',' : '.';
  const std::size_t end = std::min(digits.find(decimal), digits.size());
  std::string plain = digits.substr(0, end);
  if (!is_grouped(plain, separator)) return std::nullopt;
  // Nobody groups the digits before an exponent.
  if (std::erase(plain, separator) > 0 && !exponent.empty()) return std::nullopt;
  if (end < digits.size()) plain += '.' + digits.substr(end + 1);
  plain += exponent;
  double number = 0;
  const auto [rest, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  return error == std::errc{} && *rest == '\0' ? std::optional(number) : std::nullopt;
}

Size Numeral::as_size(DecimalMark mark) const {
  if (exponent.starts_with('^')) return parse_size(digits + exponent);
  // A long word, such as "elements", only says what is counted.
  const std::string suffix = unit.size() <= 3 ? unit : "";
  const bool is_bare = suffix.empty() || lower_case(suffix) == "b";
  // "1.000" is one where a point is decimal, and a thousand elsewhere.
  const bool decimal_fits = std::fmod(value(mark).value_or(0.5), 1) == 0;
  if (is_bare && !decimal_fits)
    mark = mark == DecimalMark::point ? DecimalMark::comma : DecimalMark::point;
  // By its digits, since a double would round one past the largest size into range.
  std::string plain = digits;
  if (value(mark)) std::erase(plain, mark == DecimalMark::point ? ',' : '.');
  if (value(mark)) std::ranges::replace(plain, ',', '.');
  return parse_size((plain.starts_with('.') ? "0" : "") + plain + exponent + suffix);
}

std::vector<std::string> sides_of(std::string_view cell) {
  if (leading_digits(cell) == 0) return {};
  std::string text = replaced_everywhere(lower_case(without_spaces(cell)), "×", "x");
  std::ranges::replace(text, '*', 'x');
  std::vector<std::string> sides;
  for (const std::string_view side : split(text, 'x')) {
    if (!is_count(side)) return {};
    sides.emplace_back(side);
  }
  return sides.size() > 1 ? sides : std::vector<std::string>();
}

std::optional<TimeUnit> time_unit_of(std::string_view word) {
  std::string name = lower_case(word.substr(0, word.find('/')));  // As in "ms/iter".
  if (name.ends_with('.')) name.pop_back();
  for (const std::string_view second : {"s", "sec", "secs", "second", "seconds"}) {
    if (!name.ends_with(second)) continue;
    const std::string prefix = name.substr(0, name.size() - second.size());
    if (prefix.empty()) return TimeUnit::s;
    if (prefix == "m" || prefix == "milli") return TimeUnit::ms;
    // The micro sign, the Greek letter, and the capital that both turn into.
    if (prefix == "u" || prefix == "\u00B5" || prefix == "\u03BC" || prefix == "\u039C" ||
        prefix == "micro")
      return TimeUnit::us;
    if (prefix == "n" || prefix == "nano") return TimeUnit::ns;
  }
  return std::nullopt;
}

std::optional<TimeUnit> time_unit_in(std::string_view heading) {
  // A lone capital is a side, as in B, S and H.
  if (heading == "S") return std::nullopt;
  std::string spaced(heading);
  for (const std::string_view unit : {"Ms", "Us", "Ns", "Sec", "Seconds"}) {
    if (!heading.ends_with(unit) || heading == unit) continue;
    spaced = replaced_everywhere(spaced.insert(spaced.size() - unit.size(), " "), "Per ", " per ");
  }
  std::optional<TimeUnit> unit;
  std::string last;
  for (const std::string& word : words_of(spaced)) {
    // Physicists write "t/ms".
    const bool names_time = word.starts_with("t/") || word.starts_with("time/");
    const auto found = time_unit_of(word.substr(names_time ? word.find('/') + 1 : 0));
    const bool is_amount = last.ends_with("flop") || last.ends_with("flops") ||
                           mentions(last, {"kb", "mb", "gb", "tb", "kib", "mib", "gib", "bytes",
                                           "ops", "tokens", "tok", "items", "elements"});
    if (found && last != "per" && (found != TimeUnit::s || !is_amount)) unit = found;
    last = word;
  }
  return unit;
}

Duration duration_in(double count, TimeUnit unit) {
  // Through the decimal digits, so that 0.10352 ms is 103.52 µs and not its neighbour.
  const std::string digits =
      fmt::format("{:.14e}", count * std::pow(1000.0, static_cast<int>(unit) - 1));
  std::from_chars(digits.data(), digits.data() + digits.size(), count);
  return Duration{count};
}

Value launch_shape_in(std::string_view text) {
  std::vector<std::string> sides = words_of(text);
  while (sides.size() > 1 && sides.back() == "1") sides.pop_back();
  const std::string shape = join(sides, "x");
  const std::optional<double> number = numeral_or_empty(shape).value(DecimalMark::point);
  return number >= 0 && sides.size() == 1 ? Value(*number) : Value(shape);
}

}  // namespace syncscope
