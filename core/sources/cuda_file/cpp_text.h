#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace syncscope {

// Just enough of C++'s spelling to take names and signatures apart.

constexpr bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || (c & 0x80) != 0;
}

/// The trimmed parts between the commas that no bracket encloses; none for a blank text.
std::vector<std::string_view> split_outside_brackets(std::string_view text);

/// The runs of letters, digits and underscores.
std::vector<std::string_view> words_in(std::string_view text);

std::string without_spaces(std::string_view text);
std::string replaced_everywhere(std::string text, std::string_view old, std::string_view with);

/// A function's name and parameter types, from its symbol.
struct Demangled {
  std::string name;  ///< "ns::negate<double>". Empty for a symbol that is not C++'s.
  std::vector<std::string> types;
};

Demangled demangle_symbol(const std::string& symbol);

/// "ns::negate" for "ns::negate<double>".
inline std::string_view template_name(std::string_view name) {
  return name.substr(0, name.find_first_of("<("));
}

/// "negate" for "ns::negate<double>".
inline std::string_view unqualified_name(std::string_view name) {
  name = template_name(name);
  return name.substr(name.rfind(':') + 1);
}

}  // namespace syncscope
