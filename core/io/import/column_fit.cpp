#include <fmt/format.h>

#include "core/io/import/table_lines.h"

namespace syncscope {
namespace {

struct PlacedWord {
  std::string text;
  std::size_t begin, end;  ///< In characters.
};

/// The columns of lines that are lined up. Blanks that run down through all the lines part them.
struct Gutters {
  static constexpr int kHeading = 1;
  static constexpr int kCell = 2;
  std::vector<int> ink;              ///< For each character, what some line has there.
  std::vector<std::size_t> columns;  ///< For each character.
  std::vector<int> holds;            ///< For each column.

  std::vector<PlacedWord> place(std::string_view line, int kind) {
    std::vector<PlacedWord> words;
    for (std::size_t at = 0; const std::string_view text : split(line, ' ')) {
      const auto end = at + std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
      ink.resize(std::max(ink.size(), end + 1));
      if (!text.empty() && text != "#") words.push_back({std::string(text), at, end});
      for (; at < end && text != "#"; ++at) ink[at] |= kind;
      at = end + 1;
    }
    return words;
  }

  void number_columns() {
    holds.clear();
    columns.clear();
    for (std::size_t at = 0; at < ink.size(); ++at) {
      if (ink[at] != 0 && (at == 0 || ink[at - 1] == 0)) holds.push_back(0);
      if (ink[at] != 0) holds.back() |= ink[at];
      columns.push_back(holds.size() - 1);
    }
  }

  /// A word over no cell, or under no heading, belongs to a word that is one blank from it.
  void join_words(const std::vector<PlacedWord>& words, int kind, bool is_indexed) {
    const auto is_alone = [&](std::size_t i) { return holds[columns[words[i].begin]] == kind; };
    for (std::size_t i = 1; i < words.size(); ++i) {
      const std::string& left = words[i - 1].text;
      const bool is_index =
          i == 1 && kind == kCell && is_alone(0) &&
          (is_indexed || (is_figure(left) && !is_figure(left + ' ' + words[i].text)));
      // A heading that ends where its cells end is whole, if the next word can go to the right.
      const bool is_whole = kind == kHeading && (ink[words[i - 1].end - 1] & kCell) != 0 &&
                            i + 1 < words.size() && words[i + 1].begin == words[i].end + 1 &&
                            !continues_cell(left, words[i].text);
      if (words[i].begin == words[i - 1].end + 1 && !is_index && !is_whole &&
          (is_alone(i - 1) || is_alone(i) || continues_cell(left, words[i].text)))
        ink[words[i].begin - 1] |= kind;
    }
  }

  /// False if a cell would hold two numbers, or words that stand as far apart as cells do.
  bool divide(const std::vector<PlacedWord>& words, Row& line, bool is_header) const {
    const bool has_wide_gaps = is_header || has(trimmed(line.text), "  ");
    line.cells.assign(holds.size(), "");
    for (std::size_t end = 0; const PlacedWord& word : words) {
      std::string& cell = line.cells[columns[word.begin]];
      const bool are_two =
          is_figure(cell) && is_figure(word.text) && !is_figure(cell + ' ' + word.text);
      if (!cell.empty() &&
          (word.begin > end + 1 || are_two || !(has_wide_gaps || continues_cell(cell, word.text))))
        return false;
      cell = join({cell, word.text.substr(0, word.text.find_last_not_of(':') + 1)}, " ");
      end = word.end;
    }
    return true;
  }
};

/// Joins two lines of headings, such as names over units. False if the upper one is a title.
bool stack_headings(const Cells& upper, Cells& lower) {
  const auto is_unit = [](const std::string& cell) {
    return is_gap(cell) || time_unit_of(cell) || cell.find_first_of("([") == 0 ||
           cell.ends_with("/s");
  };
  if (upper.size() < 2 || upper.size() < lower.size() - 1 ||
      std::all_of(upper.begin() + 1, upper.end(), is_gap) || std::ranges::any_of(upper, is_numeral))
    return false;
  const bool are_units =
      std::all_of(lower.begin() + 1, lower.end(), is_unit) && upper.size() == lower.size() &&
      (is_unit(lower[0]) || lower.back().empty() || means(upper[0], Meaning::size));
  const auto gap = std::adjacent_find(lower.begin() + 1, lower.end(),
                                      [](auto& a, auto& b) { return a.empty() && !b.empty(); });
  if (!are_units && !upper[0].empty() && gap == lower.end() &&
      !(lower[0].empty() && means(upper[0], Meaning::size, Meaning::name)))
    return false;
  lower.resize(std::max(lower.size(), upper.size()));
  std::string group;  // A merged cell heads the columns to its right too.
  for (std::size_t i = 0; i < lower.size(); ++i) {
    if (i < upper.size() && (!upper[i].empty() || is_gap(lower[i]))) group = upper[i];
    if (is_gap(lower[i]) || (time_unit_in(group) && time_unit_in(lower[i])))
      lower[i] = group;
    else if (!means(lower[i], Meaning::size) || means(group, Meaning::size))
      lower[i] = join({group, lower[i]}, " ");
  }
  return true;
}

/// The headings of the lines `above`, if each column after the first has a heading and cells.
std::optional<Cells> fit_by_position(std::span<const Row> above, std::vector<Row>& rows) {
  std::vector<Row> lines(above.begin(), above.end());
  lines.insert(lines.end(), rows.begin(), rows.end());
  const auto kind = [&](std::size_t i) {
    return i < above.size() ? Gutters::kHeading : Gutters::kCell;
  };
  Gutters gutters;
  std::vector<std::vector<PlacedWord>> words;
  for (const Row& line : lines) {
    if (line.text.find_first_of("\t\"") != line.text.npos) return std::nullopt;
    words.push_back(gutters.place(line.text, kind(words.size())));
  }
  gutters.number_columns();
  const bool is_indexed = counts_up(rows, 0);
  for (std::size_t i = 0; i < lines.size(); ++i) gutters.join_words(words[i], kind(i), is_indexed);
  gutters.number_columns();
  gutters.holds[0] |= Gutters::kHeading;
  bool fits = gutters.holds.size() > 1 &&
              std::ranges::min(gutters.holds) == (Gutters::kHeading | Gutters::kCell);
  for (std::size_t i = 0; fits && i < lines.size(); ++i)
    fits = gutters.divide(words[i], lines[i], i < above.size());
  Cells headings = lines[above.size() - 1].cells;
  for (std::size_t i = above.size() - 1; fits && i-- > 0;)
    fits = stack_headings(lines[i].cells, headings);
  if (fits) rows.assign(lines.begin() + std::ssize(above), lines.end());
  return fits ? std::optional(headings) : std::nullopt;
}

/// Joins neighbours that `are_one`, from the right, until there are only `width`.
void narrow_to(Cells& cells, std::size_t width, auto are_one) {
  for (auto i = std::ssize(cells); --i > 0 && cells.size() > width;) {
    if (!are_one(cells[i - 1], cells[i])) continue;
    cells[i - 1] += ' ' + cells[i];
    cells.erase(cells.begin() + i);
  }
}

/// Where blanks part cells and do not line them up, a heading or a name may be several words.
void join_words(Row& header, std::vector<Row>& rows) {
  using enum Meaning;
  Cells& headings = header.cells;
  const std::size_t width =
      std::ranges::min(rows, {}, [](const Row& row) { return row.cells.size(); }).cells.size();
  const bool has_index = counts_up(rows, 0) && rows.size() > 1;
  if (headings[0] == "#" && headings.size() > width) headings.erase(headings.begin());
  if (has_index && header.text.starts_with(' ') && !rows[0].text.starts_with(' '))
    headings.emplace(headings.begin());
  narrow_to(headings, width, [&](const std::string& left, const std::string& right) {
    if (has(trimmed(header.text), "  "))
      return !left.empty() && has(header.text, left + ' ' + right);
    return left.size() > 1 && !means(right, unknown) &&
           (means(left, unknown, name, tuning) || means(left + ' ' + right, size) ||
            has_word(left, "avg average mean median"));
  });
  if (has_index && headings.size() + 1 == width) headings.emplace(headings.begin());
  for (Row& row : rows)
    narrow_to(row.cells, headings.size(),
              [](auto& a, auto& b) { return !is_figure(a) && !is_figure(b); });
}

}  // namespace

Cells fit_columns(std::vector<Row>& above, std::vector<Row>& rows, char delimiter) {
  for (auto count = std::min<std::size_t>(above.size(), 3); delimiter == ' ' && count > 0;
       --count) {
    std::optional<Cells> headings = fit_by_position(std::span(above).last(count), rows);
    if (!headings) continue;
    above.resize(above.size() - count);
    return *headings;
  }
  Row header = above.empty() ? Row{0, Cells(rows.front().cells.size())} : above.back();
  if (!above.empty()) above.pop_back();
  while (!above.empty() && stack_headings(above.back().cells, header.cells)) above.pop_back();
  if (delimiter == ' ') join_words(header, rows);
  // A program lines its columns up with as many tabs as each needs.
  const bool has_tab_runs =
      delimiter == '\t' && !header.at(0).empty() &&
      std::ranges::count(rows, header.filled(), &Row::filled) == std::ssize(rows);
  if (has_tab_runs) std::erase(header.cells, "");
  const std::size_t width = header.cells.size();
  for (Row& row : rows) {
    if (has_tab_runs) std::erase(row.cells, "");
    const std::size_t count = row.cells.size();
    if (std::ranges::any_of(std::span(row.cells).subspan(std::min(width, count)), has_digit) ||
        (delimiter == ' ' && count < width))
      row.reject(fmt::format("it has {} cells, and the table has {} columns", count, width));
    row.cells.resize(width);
  }
  return header.cells;
}

}  // namespace syncscope
