#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace syncscope {

// Just enough spelling to take lists, names and headings apart.

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_word_character(char c) {
  return is_ascii_letter(c) || is_digit(c) || c == '_' || c == '$' || (c & 0x80) != 0;
}

/// The trimmed parts between the commas that no bracket encloses; none for a blank text.
std::vector<std::string_view> split_outside_brackets(std::string_view text);

/// The runs of letters, digits and underscores.
std::vector<std::string_view> words_in(std::string_view text);

std::string without_spaces(std::string_view text);
std::string replaced_everywhere(std::string text, std::string_view old, std::string_view with);

/// With quotes where a shell would need them to read these words back.
std::string join_words(const std::vector<std::string>& words);

/// The lower-case words of a heading or a name. A slash stays inside its word, as in "gb/s".
std::vector<std::string> words_of(std::string_view text);

bool mentions(std::string_view text, std::initializer_list<std::string_view> wanted);
/// Whether a heading says how work is launched, and not how much there is.
bool names_tuning(std::string_view heading);

}  // namespace syncscope
