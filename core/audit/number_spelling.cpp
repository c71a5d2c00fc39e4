#include "core/audit/number_spelling.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "core/model/names.h"
#include "core/model/words.h"

namespace syncscope::trace {
namespace {

constexpr double kSecondInNanoseconds = 1e9;
constexpr double kMinuteInNanoseconds = 60 * kSecondInNanoseconds;

std::optional<double> nanoseconds_of_unit(std::string_view spelt) {
  std::string word = lower_case(spelt);
  if (word == "mins" || word.starts_with("minute")) return kMinuteInNanoseconds;
  const auto is = [&](std::string_view prefix) {
    const std::string_view rest =
        word.starts_with(prefix) ? std::string_view(word).substr(prefix.size()) : "?";
    return rest == "s" || rest == "sec" || rest == "secs" || rest == "second" || rest == "seconds";
  };
  if (is("")) return kSecondInNanoseconds;
  if (is("m") || is("milli") || word == "millis") return 1e6;
  if (is("u") || is("µ") || is("μ") || is("micro")) return 1e3;
  if (is("n") || is("nano")) return 1;
  return std::nullopt;
}

class NumberScanner {
 public:
  NumberScanner(std::string_view line, std::size_t from) : line_(line), at_(from) {
    number_.from = from;
  }

  SpeltNumber scan() {
    if (!scan_clock_time()) {
      scan_digits();
      scan_unit();
    }
    return number_;
  }

 private:
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < line_.size() ? line_[at_ + ahead] : '\0';
  }
  std::size_t digits_at(std::size_t ahead) const {
    std::size_t count = 0;
    while (is_digit(peek(ahead + count))) ++count;
    return count;
  }
  std::string_view word_at(std::size_t from) const {
    std::size_t to = from;
    while (to < line_.size() && (is_ascii_letter(line_[to]) || (line_[to] & 0x80) != 0)) ++to;
    return line_.substr(std::min(from, line_.size()), to - from);
  }

  /// A comma between digits parts the cells of a table, unless a unit of time ends the number.
  bool has_thousands() const {
    const std::size_t end = line_.find_first_not_of("0123456789,. ", at_);
    const std::string_view spelt = line_.substr(at_, end - at_);
    const std::string_view whole = spelt.substr(0, spelt.find_first_of(". "));
    for (std::size_t i = 0; i < whole.size(); ++i) {
      if ((whole[i] == ',') != ((whole.size() - i) % 4 == 0)) return false;
    }
    return end != std::string_view::npos && nanoseconds_of_unit(word_at(end)) &&
           spelt.find(',', whole.size()) == std::string_view::npos;
  }

  void scan_digits() {
    const bool is_grouped = has_thousands();
    std::string digits;
    for (; is_digit(peek()) || (is_grouped && peek() == ','); ++at_) {
      if (peek() != ',') digits += peek();
    }
    int exponent = 0;
    if (peek() == '.' && is_digit(peek(1))) {
      for (digits += line_[at_++]; is_digit(peek()); --exponent) digits += line_[at_++];
    }
    const std::size_t sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
    if (const std::size_t count = digits_at(1 + sign);
        (peek() == 'e' || peek() == 'E') && count > 0 && count < 3) {
      const std::string power(line_.substr(at_ + 1, sign + count));
      digits += 'e' + power;
      exponent += std::stoi(power);
      at_ += 1 + power.size();
    }
    std::from_chars(digits.data(), digits.data() + digits.size(), number_.value);
    number_.step = std::pow(10.0, std::max(exponent, -30));
    number_.digits_end = number_.to = at_;
  }

  /// A timedelta has one digit for its hours. With two, it is taken for a time of day.
  bool scan_clock_time() {
    const std::size_t hours = digits_at(0);
    const bool has_hours = peek(hours + 3) == ':' && digits_at(hours + 4) == 2;
    if (hours > 2 || peek(hours) != ':' || digits_at(hours + 1) != 2) return false;
    double minutes = 0;
    for (int part = has_hours ? 2 : 1; part > 0; --part, ++at_) {
      scan_digits();
      minutes = 60 * minutes + number_.value;
    }
    scan_digits();
    number_.value += 60 * minutes;
    if (has_hours && hours == 1) number_.unit = kSecondInNanoseconds;
    number_.has_other_unit = !number_.unit;
    return true;
  }

  void scan_unit() {
    const std::size_t blanks = std::min(line_.find_first_not_of(' ', at_), line_.size()) - at_;
    const std::size_t bracket = peek(blanks) == '(' || peek(blanks) == '[' ? 1 : 0;
    const std::string_view word = word_at(at_ + blanks + bracket);
    const char next = peek(blanks + bracket + word.size());
    if (scan_seconds_after_minutes(word, blanks + word.size())) return;
    number_.unit = next == '_' || is_digit(next) ? std::nullopt : nanoseconds_of_unit(word);
    if (!number_.unit) {
      number_.has_other_unit = (blanks == 0 && bracket == 0 && !word.empty()) ||
                               peek(blanks) == '%' || (!word.empty() && next == '/');
      if (peek(blanks) == '%') number_.to = at_ + blanks + 1;
      if (!word.empty() && next == '/')
        number_.to = std::min(line_.find_first_of(" ,;|)", at_ + blanks + bracket), line_.size());
      return;
    }
    at_ += blanks + bracket + word.size();
    if (bracket > 0 && (peek() == ')' || peek() == ']')) ++at_;
    for (const std::string_view per : {"/", " / ", " per "}) {
      if (line_.substr(at_).starts_with(per) && !word_at(at_ + per.size()).empty())
        at_ += per.size() + word_at(at_ + per.size()).size();
    }
    number_.to = at_;
  }

  bool scan_seconds_after_minutes(std::string_view word, std::size_t ahead) {
    if (word != "m" && word != "min") return false;
    if (peek(ahead) == ' ') ++ahead;
    if (!is_digit(peek(ahead))) return false;
    NumberScanner rest(line_.substr(0, line_.find_first_of("mM", at_ + ahead)), at_ + ahead);
    SpeltNumber seconds = rest.scan();
    if (seconds.unit != kSecondInNanoseconds) return false;
    seconds.value += 60 * number_.value;
    seconds.from = number_.from;
    number_ = seconds;
    return true;
  }

  std::string_view line_;
  std::size_t at_;
  SpeltNumber number_;
};

}  // namespace

std::vector<SpeltNumber> numbers_in(std::string_view line) {
  std::vector<SpeltNumber> numbers;
  for (std::size_t at = 0; at < line.size();) {
    if (is_digit(line[at])) {
      at = numbers.emplace_back(NumberScanner(line, at).scan()).to;
      continue;
    }
    const auto is_in_name = [](char c) { return is_ascii_letter(c) || c == '_'; };
    for (const bool is_name = is_in_name(line[at++]);
         is_name && at < line.size() && (is_in_name(line[at]) || is_digit(line[at]));)
      ++at;
  }
  return numbers;
}

std::optional<double> time_unit_in(std::string_view label) {
  for (const std::string& word : words_of(label)) {
    const std::string head = word.substr(0, word.find('/'));
    // Alone, these are more often a size and an ordinal, and after "per" any of them is a rate.
    const bool is_unsure = (head == "s" || head == "second" || head == "us" || head == "ns") &&
                           head == word && label.find_first_of("([_") == std::string_view::npos;
    if (word == "per") break;
    if (const auto unit = nanoseconds_of_unit(head); unit && !is_unsure) return unit;
  }
  return std::nullopt;
}

}  // namespace syncscope::trace
