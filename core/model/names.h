#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace syncscope {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Users' text in quotes for a message, cut short when long.
std::string in_quotes(std::string_view text);

/// Throws an InputError that names the field and the nearest of the valid names.
[[noreturn]] void reject_name(std::string_view field, std::string_view given,
                              const std::vector<std::string>& valid);

/// The item of a list whose `name` is the given one.
template <class List>
const auto& find_named(const List& list, std::string_view field, std::string_view name) {
  std::vector<std::string> valid;
  for (const auto& item : list) {
    if (item.name == name) return item;
    valid.emplace_back(item.name);
  }
  reject_name(field, name, valid);
}

/// Specialised with the spelling of each value of an enum, in order.
template <class Enum>
inline constexpr std::array<std::string_view, 0> kNames{};

template <class Enum>
std::string name_of(Enum value) {
  return std::string(kNames<Enum>.at(static_cast<std::size_t>(value)));
}

template <class Enum>
Enum parse_name(std::string_view field, std::string_view name) {
  for (std::size_t i = 0; i < kNames<Enum>.size(); ++i) {
    if (kNames<Enum>[i] == name) return static_cast<Enum>(i);
  }
  reject_name(field, name, {kNames<Enum>.begin(), kNames<Enum>.end()});
}

}  // namespace syncscope
