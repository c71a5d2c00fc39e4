#include "core/audit/printed_numbers.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/audit/formula.h"
#include "core/audit/number_spelling.h"
#include "core/model/format.h"
#include "core/model/names.h"
#include "core/model/safe_text.h"
#include "core/model/words.h"

namespace syncscope::trace {
namespace {

constexpr std::size_t kLongestLine = 2000;
constexpr std::size_t kMostSeries = 4000;

struct OutputLine {
  std::string text;
  std::vector<std::pair<std::size_t, Time>> pieces;  ///< Where each call's text begins.

  Time time_at(std::size_t offset) const {
    return std::prev(
               std::ranges::upper_bound(pieces, offset, {}, &std::pair<std::size_t, Time>::first))
        ->second;
  }
};

std::vector<OutputLine> lines_of_thread(const ThreadTrace& thread) {
  std::vector<OutputLine> lines;
  std::array<OutputLine, 2> open;
  const auto close = [&](OutputLine& line) {
    if (!line.text.empty()) lines.push_back(std::move(line));
    line = {};
  };
  for (const Output& output : thread.output) {
    OutputLine& line = open.at(output.is_error ? 1 : 0);
    const std::string text = without_colors(output.text);
    for (std::size_t from = 0, to = 0; from < text.size(); from = to + 1) {
      to = std::min(text.find_first_of("\r\n", from), text.size());
      if (line.text.size() < kLongestLine) {
        line.pieces.emplace_back(line.text.size(), output.at);
        line.text += text.substr(from, std::min(to - from, kLongestLine));
      }
      if (to < text.size()) close(line);
    }
  }
  for (OutputLine& line : open) close(line);
  return lines;
}

bool has_letter(std::string_view text) { return std::ranges::any_of(text, is_ascii_letter); }

std::string letters_of(std::string_view text) {
  std::string letters;
  std::ranges::copy_if(text, std::back_inserter(letters), is_ascii_letter);
  return letters;
}

std::string_view without_punctuation(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t,;|:=-*#>.)]}/{'\""), text.size()));
  return text.substr(0, text.find_last_not_of(" \t,;|:=-*#>.([{~'\"") + 1);
}

/// The words that lead up to a number. Those before a separator belong to the previous number, if
/// there is one.
std::string_view label_in(std::string_view before, bool is_first) {
  constexpr std::size_t kLongestLabel = 48;
  if (const std::size_t cut = before.find_last_of(",;|");
      cut != std::string_view::npos && !is_first)
    before.remove_prefix(cut);
  if (before.size() > kLongestLabel)
    before.remove_prefix(
        std::min(before.find(' ', before.size() - kLongestLabel), before.size() - 1));
  return has_letter(before) ? without_punctuation(before) : std::string_view();
}

/// Apart by bars, commas, tabs or several blanks, or by one blank between two numbers.
std::vector<std::string_view> cells_in(std::string_view line) {
  std::vector<std::string_view> cells;
  const auto ends_cell = [&](std::size_t at) {
    if (line[at] != ' ') return line[at] == '|' || line[at] == ',' || line[at] == '\t';
    return at > 0 && at + 1 < line.size() &&
           (line[at + 1] == ' ' || (is_digit(line[at - 1]) && is_digit(line[at + 1])));
  };
  for (std::size_t from = 0, to = 0; from < line.size(); from = ++to) {
    while (to < line.size() && !ends_cell(to)) ++to;
    if (const std::string_view cell = trimmed(line.substr(from, to - from)); !cell.empty())
      cells.push_back(cell);
  }
  return cells;
}

/// Gives it the unit that its label names, unless it has its own.
void read_label(NumberSeries& series, std::string_view label, const SpeltNumber& number) {
  constexpr double kDateInSeconds = 1e9;
  series.unit = number.unit ? number.unit : time_unit_in(label);
  series.is_time =
      series.is_time || series.unit ||
      (number.value < kDateInSeconds &&
       mentions(label, {"time", "elapsed", "latency", "duration", "took", "runtime", "walltime"}));
}

/// As in "Min (sec)  Max  Average".
void inherit_unit(NumberSeries& series, std::string_view label, const NumberSeries& previous) {
  if (series.unit || words_of(label).size() != 1 || !named_statistic(label)) return;
  series.unit = previous.unit;
  series.is_time = series.is_time || previous.is_time;
}

class SeriesBuilder {
 public:
  void add(const OutputLine& line) {
    text_ = printed.lines.emplace_back(printable(line.text, "\t"));
    numbers_ = numbers_in(text_);
    cells_ = cells_in(text_);
    if (numbers_.empty()) {
      if (has_letter(text_)) headings_.assign(cells_.begin(), cells_.end());
      return;
    }
    // A row may begin with an index that has no heading.
    if (cells_.size() != headings_.size() &&
        (cells_.size() != headings_.size() + 1 || cells_.size() < 3))
      headings_.clear();
    std::string form = join(headings_, "|");
    for (std::size_t from = 0; const SpeltNumber& number : numbers_) {
      form += letters_of(text_.substr(from, number.from - from)) + '#';
      from = number.digits_end;
    }
    form += letters_of(text_.substr(numbers_.back().digits_end));
    NumberSeries previous;
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      const SpeltNumber& spelt = numbers_[i];
      OutputNumber number{line.time_at(spelt.from), spelt.value, spelt.step,
                          printed.lines.size() - 1, spelt.from,  spelt.to};
      const std::string* const heading = heading_of(spelt);
      previous = heading ? name_cell(*heading, spelt, previous) : name_in_text(i, number, previous);
      previous_from_ = number.from;
      if (spelt.has_other_unit) previous = {};
      const std::string key = form + std::to_string(i) + (spelt.unit ? "s" : "");
      if (spelt.has_other_unit || (!indices_.contains(key) && printed.series.size() == kMostSeries))
        continue;
      const auto [known, is_new] = indices_.try_emplace(key, printed.series.size());
      if (is_new) printed.series.push_back(previous);
      printed.series[known->second].numbers.push_back(number);
    }
  }

  PrintedNumbers printed;

 private:
  /// Null unless the number is a whole cell of a table.
  const std::string* heading_of(const SpeltNumber& number) const {
    const auto cell = std::ranges::find(cells_, &text_[number.from], &std::string_view::data);
    if (cell == cells_.end() || cell->size() != number.to - number.from ||
        cells_.end() - cell > std::ssize(headings_))
      return nullptr;
    return &headings_.end()[cell - cells_.end()];
  }

  NumberSeries name_cell(const std::string& heading, const SpeltNumber& spelt,
                         const NumberSeries& previous) const {
    const bool has_name = cells_.size() > 1 && has_letter(cells_.front()) &&
                          cells_.front().data() != &text_[spelt.from];
    const std::string column(without_punctuation(heading));
    NumberSeries series{.label = has_name ? std::string(cells_.front()) : column};
    series.words = series.heading = join({has_name ? series.label : "", column}, " ");
    read_label(series, series.heading, spelt);
    inherit_unit(series, column, previous);
    return series;
  }

  /// The text from the previous number's end to this one's start, or else to the line's end.
  std::string_view text_before(std::size_t index) const {
    const std::size_t from = index == 0 ? 0 : numbers_[index - 1].to;
    return text_.substr(
        from, index < numbers_.size() ? numbers_[index].from - from : std::string_view::npos);
  }

  /// The words that follow a number, unless they are the next one's label.
  std::string_view words_after(std::size_t index) const {
    const std::string_view between = text_before(index + 1);
    const std::size_t end = between.find_first_of(",;|([");
    return end == std::string_view::npos && index + 1 < numbers_.size() ? ""
                                                                        : between.substr(0, end);
  }

  /// Widens the number to its label, which may stand after it, or be the previous number's.
  std::string_view take_label(std::size_t index, OutputNumber& number,
                              const NumberSeries& previous) const {
    const std::string_view before = text_before(index);
    if (const std::string_view label = label_in(before, index == 0); !label.empty()) {
      number.from = static_cast<std::size_t>(label.data() - text_.data());
      if (text_.substr(0, number.from).ends_with('"') ||
          text_.substr(0, number.from).ends_with('\''))
        --number.from;
      return label;
    }
    // As in "best of 7: 1.5 ms" and "Time 0.12 (0.15)".
    if (index > 0 && (is_assignment(before) || is_plus_or_minus(before) ||
                      (trimmed(before) == "(" && (previous.is_time || !numbers_[index].unit)))) {
      number.from = previous_from_;
      return previous.label;
    }
    constexpr std::size_t kLongestLabel = 40;
    const std::string_view after = words_after(index);
    if (!has_letter(after)) return {};
    const std::string_view label =
        without_punctuation(after.substr(0, after.find(' ', kLongestLabel)));
    number.to =
        std::max(number.to, static_cast<std::size_t>(label.data() + label.size() - text_.data()));
    return label;
  }

  /// As in "time (ms) | forward: 1.5 | backward: 3.1".
  std::string_view unit_of_line(const SpeltNumber& spelt) const {
    const std::size_t bar = text_.substr(0, spelt.from).find('|');
    const std::string_view head =
        bar == std::string_view::npos ? "" : trimmed(text_.substr(0, bar));
    return spelt.step < 1 && head.ends_with(')')
               ? head.substr(std::min(head.rfind('('), head.size()))
               : "";
  }

  NumberSeries name_in_text(std::size_t index, OutputNumber& number,
                            const NumberSeries& previous) const {
    SpeltNumber spelt = numbers_[index];
    const bool has_next = index + 1 < numbers_.size();
    if (has_next && !spelt.unit && is_plus_or_minus(text_before(index + 1)))
      spelt.unit = numbers_[index + 1].unit;
    NumberSeries series{.label = std::string(take_label(index, number, previous))};
    const std::string_view quote = text_.substr(number.from, number.to - number.from);
    if (text_.substr(number.to).starts_with(')') &&
        std::ranges::count(quote, '(') > std::ranges::count(quote, ')'))
      ++number.to;
    // In "time for size 64: 1.5", the first number is a part of the label.
    if (has_next && !spelt.unit && is_assignment(text_before(index + 1))) return series;
    read_label(series, series.label, spelt);
    inherit_unit(series, series.label, previous);
    if (!series.unit) read_label(series, unit_of_line(spelt), spelt);
    series.words = join({std::string(previous.is_time ? "" : text_before(0)), series.label,
                         std::string(text_.substr(spelt.digits_end, spelt.to - spelt.digits_end)),
                         std::string(has_next ? words_after(index) : text_before(index + 1)),
                         is_plus_or_minus(text_before(index)) ? "std" : ""},
                        " ");
    return series;
  }

  static bool is_assignment(std::string_view text) {
    return trimmed(text) == ":" || trimmed(text) == "=";
  }

  static bool is_plus_or_minus(std::string_view text) {
    return trimmed(text) == "±" || trimmed(text) == "+/-" || trimmed(text) == "+-";
  }

  // Of the line that is being read.
  std::string_view text_;
  std::vector<SpeltNumber> numbers_;
  std::vector<std::string_view> cells_;
  std::size_t previous_from_ = 0;
  std::vector<std::string> headings_;
  std::map<std::string, std::size_t> indices_;
};

/// A line that names a statistic twice is about several timers.
void link_statistics(std::vector<NumberSeries>& all) {
  std::map<std::size_t, std::vector<NumberSeries*>> by_line;
  for (NumberSeries& series : all) {
    const bool has_own_label =
        !series.label.empty() && series.heading.empty() && !series.words.ends_with("std");
    series.statistic = named_statistic(has_own_label ? series.label : series.words);
    if (series.statistic) by_line[series.numbers.front().line].push_back(&series);
  }
  for (const auto& [line, named] : by_line) {
    std::set<std::optional<std::pair<Statistic, double>>> distinct;
    for (const NumberSeries* series : named) distinct.insert(series->statistic);
    if (distinct.size() < named.size()) continue;
    for (NumberSeries* series : named)
      std::ranges::remove_copy(named, std::back_inserter(series->beside), series);
  }
}

}  // namespace

PrintedNumbers printed_numbers(const ProcessTrace& process) {
  std::vector<OutputLine> lines;
  for (const ThreadTrace& thread : process.threads)
    std::ranges::move(lines_of_thread(thread), std::back_inserter(lines));
  std::ranges::stable_sort(lines, {},
                           [](const OutputLine& line) { return line.pieces.back().second; });
  SeriesBuilder builder;
  for (const OutputLine& line : lines) builder.add(line);
  std::erase_if(builder.printed.series, [](const NumberSeries& series) {
    return !series.is_time && std::ranges::none_of(series.numbers, [](const OutputNumber& number) {
      return number.value >= (number.step < 1 ? 10 : 1000) * number.step;
    });
  });
  for (NumberSeries& series : builder.printed.series)
    std::ranges::stable_sort(series.numbers, {}, &OutputNumber::at);
  link_statistics(builder.printed.series);
  return std::move(builder.printed);
}

}  // namespace syncscope::trace
