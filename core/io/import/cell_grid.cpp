#include "core/io/import/cell_grid.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

/// Stands for blanks in lines such as "N=1024, time = 0.5 ms", whose signs and commas part cells
/// too.
constexpr char kSettings = '=';

bool is_blank(char delimiter) { return delimiter == ' ' || delimiter == kSettings; }

/// Takes one cell off the front, and leaves the delimiter or the line end that follows it.
std::string take_cell(std::string_view& text, char delimiter) {
  const std::string stops = is_blank(delimiter) ? " \t\r\n" : std::string{delimiter, '\r', '\n'};
  text.remove_prefix(
      std::min(text.find_first_not_of(delimiter == '\t' ? " " : " \t"), text.size()));
  std::string cell;
  // Each turn takes a quoted stretch, and two of them in a row meet at a doubled quote.
  for (bool first = true; text.starts_with('"'); first = false) {
    const std::size_t close = text.find('"', 1);
    if (close == std::string_view::npos) break;
    cell.append(first ? 0 : 1, '"').append(text.substr(1, close - 1));
    text.remove_prefix(close + 1);
  }
  const std::size_t end = std::min(text.find_first_of(stops), text.size());
  cell += text.substr(0, end);
  text.remove_prefix(end);
  std::string_view bare = trimmed(cell);
  while (bare.starts_with("\u00A0")) bare.remove_prefix(2);
  while (bare.ends_with("\u00A0")) bare.remove_suffix(2);
  return std::string(bare);
}

/// Between blanks, a unit belongs to the word before it: "3.5 ms", "4 KiB", "Time (ms)".
bool continues_cell(const std::string& earlier, const std::string& word) {
  if (word.find_first_of("([") == 0) return true;
  for (const std::string_view sign : kPlusOrMinus) {
    if (word.starts_with(sign) || earlier.ends_with(sign)) return true;
  }
  if ((word == "x" || word == "×") && !sides_of(earlier + "x1").empty()) return true;
  if (earlier.find(' ') != std::string::npos && !sides_of(earlier + "1").empty() &&
      sides_of(earlier).empty())
    return true;
  const auto numeral = numeral_of(earlier);
  const std::string unit = lower_case(word);
  const bool counts_bytes =
      unit == "bytes" || unit.ends_with("b/s") ||
      (unit.size() <= 3 && unit.find_first_not_of("kmgtib") == std::string::npos);
  return numeral && numeral->unit.empty() && (time_unit_of(word) || counts_bytes);
}

void add_cell(Row& row, std::string cell, char delimiter) {
  if (row.cells.size() == kMostColumns) {
    row.reject(fmt::format("it has more than {} columns", format_count(kMostColumns)));
  }
  if (!is_blank(delimiter)) return row.cells.push_back(std::move(cell));
  if (delimiter == kSettings) {
    for (std::size_t at = 0; at < cell.size(); ++at) {
      const bool parts = (cell[at] == ',' || cell[at] == ';' || cell[at] == ':') &&
                         (cell[at + 1] < '0' || cell[at + 1] > '9' || cell[at] == ':');
      if (parts) cell[at] = kSettings;
    }
    for (const std::string_view part : split(cell, kSettings))
      add_cell(row, std::string(part), ' ');
    return;
  }
  if (cell.ends_with(':')) cell.pop_back();
  if (cell.empty()) return;
  if (row.cells.empty() || !continues_cell(row.cells.back(), cell))
    return row.cells.push_back(std::move(cell));
  row.cells.back() += ' ' + cell;
}

bool says_nothing(const Row& row) {
  const auto is_rule = [](const std::string& cell) {
    return cell.find_first_not_of("-=:+|_* ") == std::string::npos || cell.starts_with("```");
  };
  return std::ranges::all_of(row.cells, is_rule);
}

std::vector<Row> split_rows(std::string_view text, char delimiter) {
  std::vector<Row> rows;
  RowReader reader(text, delimiter);
  while (std::optional<Row> row = reader.next()) rows.push_back(*std::move(row));
  return rows;
}

std::ptrdiff_t rows_of_numbers(std::string_view text, char delimiter, std::ptrdiff_t numbers) {
  try {
    return std::ranges::count_if(split_rows(text, delimiter), [&](const Row& row) {
      return row.cells.size() > 1 && std::ranges::count_if(row.cells, is_figure) >= numbers;
    });
  } catch (const InputError&) {
    return 0;
  }
}

/// A spreadsheet's sum is no measurement, unless a workload of the table has that name.
void drop_total(std::vector<Row>& rows) {
  if (rows.size() < 3) return;
  const std::string_view name = rows.back().at(0);
  const std::vector<std::string> words = words_of(name);
  const bool sums =
      !words.empty() && words.size() <= 2 && (words.back() == "total" || words.back() == "totals");
  if (sums && std::ranges::count(rows, name, [](const Row& row) { return row.at(0); }) == 1)
    rows.pop_back();
}

char find_delimiter(std::string_view text) {
  // A long header settles it. The rows may mislead, with commas in a template's arguments.
  const std::string_view header = text.substr(0, text.find_first_of("\r\n"));
  for (const char delimiter : {'\t', ';'}) {
    if (std::ranges::count(header, delimiter) >= 8 && header.find(',') == std::string_view::npos)
      return delimiter;
  }
  // Commas and blanks come last, since they also stand inside numbers.
  constexpr std::string_view kDelimiters = "\t;|, =";
  const auto counts_with = [&](std::ptrdiff_t numbers) {
    std::vector<std::ptrdiff_t> counts;
    for (const char delimiter : kDelimiters)
      counts.push_back(rows_of_numbers(text.substr(0, 64 * kKi), delimiter, numbers));
    return counts;
  };
  std::vector<std::ptrdiff_t> counts = counts_with(2);
  // A table of names and times has one number a row.
  if (std::ranges::max(counts) == 0) counts = counts_with(1);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (2 * counts[i] > std::ranges::max(counts)) return kDelimiters[i];
  }
  return ',';
}

}  // namespace

bool is_gap(std::string_view cell) {
  const std::string word = lower_case(cell);
  return std::ranges::count(std::initializer_list<std::string_view>{"", "-", "–", "—", "n/a", "na",
                                                                    "#n/a", "nan", "null"},
                            word) > 0;
}

std::size_t Row::find(std::string_view heading, std::size_t from) const {
  // By its words, so that "Median us" is median_us.
  const std::vector<std::string> wanted = words_of(heading);
  for (; from < cells.size(); ++from) {
    if (words_of(cells[from]) == wanted) return from;
  }
  return kMostColumns;
}

void Row::reject(const std::string& problem) const {
  throw InputError(fmt::format("line {}: {}.", line, problem));
}

std::optional<Row> RowReader::next() {
  while (!text_.empty()) {
    const std::string_view start = text_;
    Row row{line_, {}};
    for (;; text_.remove_prefix(1)) {
      add_cell(row, take_cell(text_, delimiter_), delimiter_);
      if (text_.empty() || text_[0] == '\n' || text_[0] == '\r') break;
    }
    line_ += 1 + static_cast<std::size_t>(std::count(start.data(), text_.data(), '\n'));
    text_.remove_prefix(text_.starts_with("\r\n") ? 2 : std::min<std::size_t>(text_.size(), 1));
    if (!says_nothing(row)) return row;
  }
  return std::nullopt;
}

std::vector<Row> lines_of(std::string_view text) {
  std::vector<Row> lines;
  std::size_t number = 0;
  for (const std::string_view line :
       split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n')) {
    ++number;
    // A page in a browser has hard spaces for the blanks that line its columns up.
    const std::string plain = replaced_everywhere(std::string(line), "\u00A0", " ");
    if (!trimmed(plain).empty()) lines.push_back({number, {std::string(trimmed(plain))}});
  }
  return lines;
}

Row cells_of(const Row& line, char delimiter) {
  return RowReader(line.at(0), delimiter, line.line).next().value_or(Row{line.line, {}});
}

char delimiter_of_header(std::string_view line) {
  const auto count = [&](char delimiter) { return std::ranges::count(line, delimiter); };
  const char most = std::ranges::max(std::string_view(",;\t|"), {}, count);
  return count(most) >= 3 ? most : ' ';
}

void require_table_size(std::string_view text) {
  const auto too_many = [&](char end) {
    return static_cast<std::size_t>(std::ranges::count(text, end)) > kMostRows;
  };
  if (text.size() > kLargestTable.count || too_many('\n') || too_many('\r')) {
    throw InputError(fmt::format("a table can have at most {} lines and {}.",
                                 format_count(kMostRows), format_bytes(kLargestTable)));
  }
}

CellGrid read_cell_grid(std::string_view text) {
  const char delimiter = find_delimiter(text);
  std::vector<Row> rows = split_rows(text, delimiter);
  for (Row& row : delimiter == '|' ? std::span(rows) : std::span<Row>()) {
    // Markdown's bars stand at both ends of a line too.
    if (row.cells.size() < 3 || !row.cells.front().empty() || !row.cells.back().empty()) continue;
    row.cells.pop_back();
    row.cells.erase(row.cells.begin());
  }
  drop_total(rows);
  return {is_blank(delimiter) ? ' ' : delimiter, std::move(rows)};
}

CellReader::CellReader(std::span<const Row> rows, char delimiter, std::optional<DecimalMark> given)
    : mark_(given), delimiter_(delimiter) {
  for (auto row = rows.begin(); !mark_ && row != rows.end(); ++row) {
    for (const std::string& cell : row->cells) {
      if (const auto numeral = numeral_of(cell); numeral && !mark_) mark_ = numeral->implied_mark();
    }
  }
}

DecimalMark CellReader::likely_mark() const {
  // Semicolons are chosen because the comma is decimal; elsewhere the point usually is.
  return mark_.value_or(delimiter_ == ';' ? DecimalMark::comma : DecimalMark::point);
}

std::optional<double> CellReader::number(const Row& row, std::size_t column) const {
  const std::string_view cell = row.at(column);
  if (is_gap(cell)) return std::nullopt;
  const auto numeral = numeral_of(cell);
  if (!numeral) row.reject(in_quotes(cell) + " is not a number");
  const DecimalMark mark = likely_mark();
  const bool is_unusual =
      numeral->digits.find(mark == DecimalMark::comma ? '.' : ',') != std::string::npos;
  if (!mark_ && is_unusual && numeral->value(mark)) {
    throw Ambiguity(
        Ambiguity::Topic::decimal,
        fmt::format("line {}: {} has either decimals or thousands. Which is the decimal mark?",
                    row.line, in_quotes(cell)));
  }

  const std::optional<double> value = numeral->value(mark);
  if (!value)
    row.reject(fmt::format("{} is not a number with a decimal {}", in_quotes(cell), name_of(mark)));
  return value;
}

std::optional<Duration> CellReader::time(const Row& row, std::size_t column,
                                         std::optional<TimeUnit> unit) const {
  const std::optional<double> count = number(row, column);
  if (!count) return std::nullopt;
  const std::string own = numeral_of(row.at(column)).value_or(Numeral{}).unit;
  if (!own.empty()) unit = time_unit_of(own);
  if (*count < 0 || *count > 1e15 || (!own.empty() && !unit))
    row.reject(in_quotes(row.at(column)) + " is not a time");
  if (!unit) {
    throw Ambiguity(Ambiguity::Topic::unit,
                    fmt::format("line {}: {} has no unit, and could be a rate, as in most of "
                                "Triton's tables. If it is a time, which is its unit?",
                                row.line, in_quotes(row.at(column))));
  }
  return duration_in(*count, *unit);
}

std::optional<Duration> CellReader::spread(const Row& row, std::size_t column,
                                           std::optional<TimeUnit> unit) const {
  const Numeral whole = numeral_of(row.at(column)).value_or(Numeral{});
  if (whole.spread.empty()) return std::nullopt;
  const Row part{row.line, {whole.spread}};
  if (whole.spread.ends_with('%'))
    return time(row, column, unit).value_or(Duration{}) * number(part, 0).value_or(0) / 100;
  return time(part, 0, whole.unit.empty() ? unit : time_unit_of(whole.unit));
}

Size CellReader::size(const Row& row, std::size_t column) const {
  const auto numeral = numeral_of(row.at(column));
  try {
    if (numeral) return numeral->as_size(likely_mark());
  } catch (const InputError&) {
    // The cell as the user wrote it says more than the form that was tried.
  }
  row.reject(in_quotes(row.at(column)) + " is not a size, which is a whole number up to 2^53");
}

}  // namespace syncscope
