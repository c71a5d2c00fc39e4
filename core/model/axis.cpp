#include "core/model/axis.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <set>

#include "core/model/errors.h"
#include "core/model/expression.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

bool is_identifier(std::string_view text) {
  const auto fits = [](char c) { return is_word_character(c) && c != '$' && (c & 0x80) == 0; };
  return !text.empty() && text[0] > '9' && std::ranges::all_of(text, fits);
}

bool starts_like_a_number(std::string_view item) {
  return item.empty() || item.find_first_of("0123456789+-.") == 0;
}

/// A fraction or a negative number. Whatever else starts like a number must be a size.
std::optional<double> real_in(std::string_view item) {
  double real = 0;
  const auto [end, error] = std::from_chars(item.data(), item.data() + item.size(), real);
  if (error != std::errc{} || end != item.data() + item.size() || !std::isfinite(real)) return {};
  if (std::abs(real) >= static_cast<double>(kLargestSize)) return {};
  return real < 0 || real != std::floor(real) ? std::optional(real) : std::nullopt;
}

std::vector<Value> values_in(std::string_view item, const std::string& field) {
  if (starts_like_a_number(item)) {
    if (const auto real = real_in(item)) return {*real};
    const std::vector<Size> sizes = parse_sizes(item, field);
    return {sizes.begin(), sizes.end()};
  }
  const auto fits = [](char c) {
    return is_word_character(c) ||
           std::string_view("<>:,*&()+-. ").find(c) != std::string_view::npos;
  };
  if (item.size() <= kLongestAxisWord && std::ranges::all_of(item, fits))
    return {std::string(item)};
  throw InputError(fmt::format(
      "{}: {} is neither a number nor a word of up to {} characters, such as half or unsigned int.",
      field, in_quotes(item), kLongestAxisWord));
}

std::vector<Value> shape_in(std::string_view item, std::size_t length, const std::string& field) {
  // The first two are for words that have an x of their own.
  constexpr std::array<std::string_view, 4> kSigns{"×", " x ", "x", "X"};
  const auto* const sign = std::ranges::find_if(
      kSigns, [&](std::string_view one) { return item.find(one) != std::string_view::npos; });
  const std::string parted =
      replaced_everywhere(std::string(item), sign != kSigns.end() ? *sign : "x", "\n");
  const std::vector<std::string_view> parts = split(parted, '\n');
  if (parts.size() != length) {
    throw InputError(fmt::format("{}: the shape {} has {}, and needs {} with an x between them.",
                                 field, in_quotes(item), format_plural(parts.size(), "value"),
                                 length));
  }
  std::vector<Value> shape;
  for (const std::string_view part : parts) {
    const std::vector<Value> values = values_in(trimmed(part), field);
    if (values.size() > 1)
      throw InputError(
          fmt::format("{}: the shape {} holds a range; list each shape.", field, in_quotes(item)));
    shape.push_back(values.front());
  }
  return shape;
}

}  // namespace

AxisGroup axis_of_sizes(const std::string& name, const std::vector<Size>& sizes) {
  AxisGroup group{{name}};
  for (const Size size : sizes) group.steps.push_back({size});
  return group;
}

AxisChoice split_axis(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw InputError("axis: expected NAME=VALUES, such as K=256:4K:x2, and found " +
                     in_quotes(text) + ".");
  return {std::string(trimmed(text.substr(0, equals))),
          std::string(trimmed(text.substr(equals + 1)))};
}

std::vector<std::string> axis_names(const AxisChoice& choice) {
  std::vector<std::string> names;
  for (const std::string_view part : split(choice.names, ',')) {
    const std::string& name = names.emplace_back(trimmed(part));
    if (!is_identifier(name) || name.size() > kLongestAxisWord)
      throw InputError(fmt::format(
          "axis: {} is not a name; use letters, digits and _, as in TILE or block_size.",
          in_quotes(name)));
    if (is_reserved_word(name) || name == "grid")
      throw InputError(
          fmt::format("axis {}: expressions use that name already; choose another.", name));
  }
  return names;
}

AxisGroup read_axis(const AxisChoice& choice) {
  AxisGroup group{axis_names(choice)};
  const std::string field = "axis " + join(group.names, ",");
  std::set<std::vector<Value>> seen;
  const auto add = [&](std::vector<Value> step) {
    if (seen.insert(step).second) group.steps.push_back(std::move(step));
    if (seen.size() > kMostSizes)
      throw InputError(
          fmt::format("{}: it has more than {} values.", field, format_count(kMostSizes)));
  };
  for (const std::string_view item : split_outside_brackets(choice.values)) {
    if (item.empty()) throw InputError(field + ": a value is missing beside a comma.");
    if (group.names.size() > 1) {
      add(shape_in(item, group.names.size(), field));
    } else {
      for (const Value& value : values_in(item, field)) add({value});
    }
  }
  if (group.steps.empty()) throw InputError(field + ": it has no values.");
  const auto is_one_number = [](const std::vector<Value>& step) {
    return step.size() == 1 && step[0].is_number();
  };
  if (std::ranges::all_of(group.steps, is_one_number)) group.steps.assign(seen.begin(), seen.end());
  return group;
}

std::vector<std::string> placeholders_in(std::string_view text) {
  std::vector<std::string> names;
  for (std::size_t open = 0; (open = text.find('{', open)) != std::string_view::npos; ++open) {
    const std::size_t close = text.find_first_of("{}", open + 1);
    if (close == std::string_view::npos) break;
    const std::string_view name = text.substr(open + 1, close - open - 1);
    if (text[close] == '}' && is_identifier(name)) names.emplace_back(name);
  }
  return names;
}

std::string filled_in(std::string text, const Coordinates& at) {
  for (const std::string& name : placeholders_in(text)) {
    if (at.contains(name))
      text = replaced_everywhere(text, fmt::format("{{{}}}", name), at.at(name).text());
  }
  return text;
}

}  // namespace syncscope
