#include "core/audit/printed_numbers.h"

#include <algorithm>
#include <array>
#include <map>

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

/// The words that lead up to a number: those after the last separator that leaves any.
std::string_view label_in(std::string_view before) {
  constexpr std::size_t kLongestLabel = 60;
  for (std::size_t at = before.size(); at-- > 0;) {
    const bool is_cut = before[at] == ' ' && before.size() - at > kLongestLabel;
    if ((is_cut || std::string_view(",;|").find(before[at]) != std::string_view::npos) &&
        has_letter(before.substr(at)))
      return without_punctuation(before.substr(at));
  }
  return has_letter(before) ? without_punctuation(before) : std::string_view();
}

/// Apart by bars, commas, tabs or several blanks.
std::vector<std::string_view> cells_in(std::string_view line) {
  std::vector<std::string_view> cells;
  for (std::size_t from = 0, to = 0; from < line.size(); from = to + 1) {
    to = std::min({line.find_first_of("|,\t", from), line.find("  ", from), line.size()});
    if (const std::string_view cell = trimmed(line.substr(from, to - from)); !cell.empty())
      cells.push_back(cell);
  }
  return cells;
}

bool calls_it_a_time(std::string_view label) {
  return mentions(label, {"time", "elapsed", "latency", "duration", "took", "runtime", "walltime"});
}

class SeriesBuilder {
 public:
  void add(const OutputLine& line) {
    const std::string_view text = printed.lines.emplace_back(printable(line.text, "\t"));
    const std::vector<SpeltNumber> numbers = numbers_in(text);
    const std::vector<std::string_view> cells = cells_in(text);
    if (numbers.empty()) {
      if (has_letter(text)) headings_.assign(cells.begin(), cells.end());
      return;
    }
    // A row may begin with an index that has no heading.
    if (cells.size() != headings_.size() &&
        (cells.size() != headings_.size() + 1 || cells.size() < 3))
      headings_.clear();
    std::string form;
    for (std::size_t from = 0; const SpeltNumber& number : numbers) {
      form += letters_of(text.substr(from, number.from - from)) + '#';
      from = number.digits_end;
    }
    form += letters_of(text.substr(numbers.back().digits_end));
    std::string_view label;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const std::size_t free_from = i == 0 ? 0 : numbers[i - 1].to;
      const std::string_view before = text.substr(free_from, numbers[i].from - free_from);
      if (has_letter(before)) label = label_in(before);
      OutputNumber number{
          line.time_at(numbers[i].from),
          numbers[i].value,
          numbers[i].step,
          printed.lines.size() - 1,
          label.empty() ? numbers[i].from : static_cast<std::size_t>(label.data() - text.data()),
          numbers[i].to};
      if (const std::string* const heading = heading_of(cells, text, numbers[i])) {
        number.from = numbers[i].from;
        add_number(join(headings_, "|") + '|' + *heading, without_punctuation(*heading), numbers[i],
                   number);
      } else {
        add_number(form + std::to_string(i), label, numbers[i], number);
      }
    }
  }

  PrintedNumbers printed;

 private:
  /// Null unless the number is a whole cell of a table.
  const std::string* heading_of(const std::vector<std::string_view>& cells, std::string_view text,
                                const SpeltNumber& number) const {
    const auto cell = std::ranges::find(cells, &text[number.from], &std::string_view::data);
    if (cell == cells.end() || cell->size() != number.to - number.from ||
        cells.end() - cell > std::ssize(headings_))
      return nullptr;
    return &headings_.end()[cell - cells.end()];
  }

  void add_number(const std::string& key, std::string_view label, const SpeltNumber& spelt,
                  const OutputNumber& number) {
    if (!indices_.contains(key) && printed.series.size() == kMostSeries) return;
    const auto [known, is_new] = indices_.try_emplace(key, printed.series.size());
    if (is_new) {
      constexpr double kDateInSeconds = 1e9;
      const std::string& line = printed.lines.back();
      NumberSeries& series = printed.series.emplace_back();
      series.label = label;
      series.words = join(
          {line.substr(0, std::min(line.find_first_of("0123456789"), number.from)), series.label,
           line.substr(spelt.digits_end,
                       line.find_first_of(",;|0123456789", spelt.to) - spelt.digits_end)},
          " ");
      series.unit = spelt.unit || spelt.has_other_unit ? spelt.unit : time_unit_in(label);
      series.is_time = series.unit || (!spelt.has_other_unit && calls_it_a_time(label) &&
                                       spelt.value < kDateInSeconds);
    }
    printed.series[known->second].numbers.push_back(number);
  }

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
