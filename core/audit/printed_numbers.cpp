#include "core/audit/printed_numbers.h"

#include <algorithm>
#include <array>
#include <map>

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
           (line[at + 1] == ' ' ||
            (is_decimal_digit(line[at - 1]) && is_decimal_digit(line[at + 1])));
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

  /// Widens the number to its label, which may stand after it.
  NumberSeries name_in_text(std::size_t index, OutputNumber& number,
                            const NumberSeries& previous) const {
    SpeltNumber spelt = numbers_[index];
    const std::size_t free_from = index == 0 ? 0 : numbers_[index - 1].to;
    const std::size_t free_to =
        index + 1 == numbers_.size() ? text_.size() : numbers_[index + 1].from;
    const std::string_view before = text_.substr(free_from, spelt.from - free_from);
    const std::string_view between = text_.substr(spelt.to, free_to - spelt.to);
    const std::string_view after = between.substr(0, between.find_first_of(",;|(["));
    if (is_plus_or_minus(between) && index + 1 < numbers_.size() && !spelt.unit)
      spelt.unit = numbers_[index + 1].unit;
    std::string_view label = label_in(before, index == 0);
    NumberSeries series;
    if (!label.empty()) {
      number.from = static_cast<std::size_t>(label.data() - text_.data());
      if (number.from > 0 && (text_[number.from - 1] == '"' || text_[number.from - 1] == '\''))
        --number.from;
    } else if (index > 0 && (trimmed(before) == ":" || trimmed(before) == "=")) {
      // As in "best of 7: 1.5 ms".
      number.from = previous_from_;
      label = previous.label;
    } else if (is_plus_or_minus(before) ||
               (index > 0 && trimmed(before) == "(" && (previous.is_time || !spelt.unit))) {
      // As in "Time 0.12 (0.15)".
      if (index > 0) number.from = previous_from_;
      label = previous.label;
    } else if (const bool is_next_label = after == between && free_to < text_.size();
               has_letter(after) && !is_next_label) {
      label = without_punctuation(after.substr(0, 40));
      number.to =
          std::max(number.to, static_cast<std::size_t>(label.data() + label.size() - text_.data()));
    }
    const std::string_view quote = text_.substr(number.from, number.to - number.from);
    if (text_.substr(number.to).starts_with(')') &&
        std::ranges::count(quote, '(') > std::ranges::count(quote, ')'))
      ++number.to;
    series.label = label;
    read_label(series, label, spelt);
    inherit_unit(series, label, previous);
    // As in "time (ms) | forward: 1.5 | backward: 3.1".
    if (const std::size_t bar = text_.substr(0, spelt.from).find('|');
        !series.unit && spelt.step < 1 && bar != std::string_view::npos &&
        trimmed(text_.substr(0, bar)).ends_with(')'))
      read_label(series, text_.substr(0, bar).substr(std::min(text_.rfind('(', bar), bar)), spelt);
    series.words = join(
        {std::string(index == 0         ? before
                     : previous.is_time ? ""
                                        : label_in(text_.substr(0, numbers_.front().from), true)),
         series.label, std::string(text_.substr(spelt.digits_end, spelt.to - spelt.digits_end)),
         std::string(free_to == text_.size() ? between
                     : after == between      ? ""
                                             : after),
         is_plus_or_minus(before) ? "std" : ""},
        " ");
    return series;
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
  return std::move(builder.printed);
}

}  // namespace syncscope::trace
