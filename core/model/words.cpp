#include "core/model/words.h"

#include <algorithm>

#include "core/model/format.h"
#include "core/model/names.h"

namespace syncscope {

std::vector<std::string_view> split_outside_brackets(std::string_view text) {
  std::vector<std::string_view> parts;
  if (trimmed(text).empty()) return parts;
  int round = 0;
  int angle = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '(' || c == '[' || c == '{') ++round;
    if (c == ')' || c == ']' || c == '}') --round;
    // Inside round brackets these may be comparisons.
    if (round == 0 && c == '<') ++angle;
    if (round == 0 && c == '>' && angle > 0) --angle;
    if (c != ',' || round > 0 || angle > 0) continue;
    parts.push_back(trimmed(text.substr(start, i - start)));
    start = i + 1;
  }
  parts.push_back(trimmed(text.substr(start)));
  return parts;
}

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t end = 0; end < text.size(); ++end) {
    const std::size_t start = end;
    while (end < text.size() && is_word_character(text[end])) ++end;
    if (end > start) words.push_back(text.substr(start, end - start));
  }
  return words;
}

std::string without_spaces(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, [](char c) { return c == ' ' || c == '\t'; });
  return rest;
}

std::string replaced_everywhere(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size())
    text.replace(at, old.size(), with);
  return text;
}

std::string join_words(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    const bool is_plain = !word.empty() && word.find_first_of(" \t\n\"'\\") == std::string::npos;
    std::string text;
    for (const char c : word) text.append(c == '"' || c == '\\' ? 1 : 0, '\\') += c;
    quoted.push_back(is_plain ? word : '"' + text + '"');
  }
  return join(quoted, " ");
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words(1);
  std::string lower = lower_case(text);
  for (std::size_t at = 0; (at = lower.find("\u00A0", at)) != std::string::npos;)
    lower.replace(at, 2, "  ");
  for (const char c : lower) {
    const bool in_word = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c & 0x80) != 0 ||
                         c == '/' || c == '%' || c == '\'';
    if (in_word) words.back() += c;
    if (!in_word && !words.back().empty()) words.emplace_back();
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

bool mentions(std::string_view text, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(words_of(text), [&](const std::string& word) {
    return std::ranges::count(wanted, word) > 0;
  });
}

bool names_tuning(std::string_view heading) {
  return mentions(
      heading,
      {"block",           "blocks", "blocksize", "blockdim", "threads", "numthreads", "nthreads",
       "threadsperblock", "tpb",    "tile",      "tilesize", "unroll",  "stages",     "warps",
       "streams",         "bm",     "bn",        "bk",       "tm",      "tn"});
}

}  // namespace syncscope
