#include "core/model/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr std::size_t kLongestQuote = 60;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::string in_quotes(std::string_view text) {
  if (text.size() <= kLongestQuote) return fmt::format("\"{}\"", text);
  std::size_t cut = kLongestQuote;
  while (cut > 0 && (text[cut] & 0xC0) == 0x80) --cut;  // Not inside a UTF-8 sequence.
  return fmt::format("\"{}…\"", text.substr(0, cut));
}

void reject_name(std::string_view field, std::string_view given,
                 const std::vector<std::string>& valid) {
  std::string message = fmt::format("{}: unknown name {}.", field, in_quotes(given));
  const std::string typed = lower_case(given.substr(0, kLongestQuote));
  const auto nearest = std::ranges::min_element(valid, {}, [&](const std::string& name) {
    const bool is_part = typed.size() > 2 && name.find(typed) != std::string::npos;
    return std::pair(!is_part, edit_distance(typed, name));
  });
  if (nearest != valid.end()) message += fmt::format(" Did you mean \"{}\"?", *nearest);
  if (valid.size() > 1 && valid.size() <= 10) message += " The choices: " + join(valid, ", ") + ".";
  throw InputError(message);
}

}  // namespace syncscope
