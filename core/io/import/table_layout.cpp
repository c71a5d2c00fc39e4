#include "core/io/import/table_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

std::size_t first_figure(const Row& row) {
  return static_cast<std::size_t>(std::ranges::find_if(row.cells, is_figure) - row.cells.begin());
}

/// The index of the first row of numbers. A title can hold numbers too, so the commonest shape of
/// row decides.
std::size_t find_body(const std::vector<Row>& rows) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>> shapes;
  for (const std::ptrdiff_t figures : {2, 1}) {
    for (std::size_t i = 0; i < std::min<std::size_t>(rows.size(), 1000); ++i) {
      if (rows[i].cells.size() > 1 && std::ranges::count_if(rows[i].cells, is_figure) >= figures)
        shapes[{first_figure(rows[i]), rows[i].cells.size()}].push_back(i);
    }
    if (!shapes.empty()) break;
  }
  if (shapes.empty())
    throw InputError("no line holds a size and a time. It is not a recording, a plan or a table.");
  const auto commonest = std::ranges::max_element(shapes, {}, [](const auto& shape) {
    return std::pair(shape.second.size(), shape.second.front());
  });
  std::size_t body = commonest->second.front();
  const auto is_of_body = [&](const Row& row) {
    const std::string_view cell = row.at(commonest->first.first);
    return row.cells.size() > 1 && !row.at(0).starts_with('#') &&
           (is_figure(cell) || (is_gap(cell) && is_figure(row.cells.back())));
  };
  while (body > 0 && is_of_body(rows[body - 1])) --body;
  return body;
}

/// The headings above the body, with a row of units joined to them.
std::vector<std::string> headings_above(std::span<const Row> above, std::size_t width,
                                        char delimiter) {
  std::vector<std::string> cells = above.empty() ? std::vector<std::string>() : above.back().cells;
  const auto is_only_unit = [](const std::string& cell) {
    return words_of(cell).size() == 1 && time_unit_in(cell);
  };
  if (above.size() > 1 && std::ranges::any_of(cells, is_only_unit) &&
      above.end()[-2].cells.size() == cells.size() && !above.end()[-2].cells.back().empty() &&
      std::ranges::none_of(above.end()[-2].cells, is_numeral)) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string& upper = above.end()[-2].cells[i];
      cells[i] = time_unit_in(upper) || is_gap(cells[i]) ? upper : join({upper, cells[i]}, " ");
    }
  }
  if (delimiter == ' ' && !cells.empty() && cells[0] == "#") cells.erase(cells.begin());
  // Between blanks a heading may be several words. It ends at a word for size, or at its unit.
  for (std::size_t i = 0; delimiter == ' ' && cells.size() > width && i + 1 < cells.size();) {
    const bool is_whole =
        time_unit_in(cells[i]) || cells[i].ends_with(')') ||
        (i == 0 && mentions(cells[i], {"size", "n", "elements", "bytes", "length"}));
    if (is_whole && i + 1 < width) {
      ++i;
    } else {
      cells[i] += ' ' + cells[i + 1];
      cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i) + 1);
    }
  }
  // One cell above several columns is a title.
  if (std::ssize(cells) - std::ranges::count(cells, "") < 2 && (cells.empty() || !cells[0].empty()))
    cells.clear();
  cells.resize(width);
  return cells;
}

/// Headings set the width, so that a number split at its decimal comma is refused and not cut.
std::size_t width_of(std::span<const Row> above, std::span<const Row> body, char delimiter) {
  if (delimiter != ' ' && !above.empty() && above.back().cells.size() > 1)
    return above.back().cells.size();
  return std::max(body.front().cells.size(), body[body.size() > 1 ? 1 : 0].cells.size());
}

/// Only from a title that speaks of times: "s" and "us" are common words.
std::optional<TimeUnit> unit_in_titles(std::span<const Row> titles) {
  for (const Row& title : titles) {
    const std::string text = join(title.cells, " ");
    const std::optional<TimeUnit> unit = time_unit_in(text);
    if (unit && mentions(text, {"time", "times", "timings", "unit", "units"})) return unit;
  }
  return std::nullopt;
}

bool is_unheaded(const PlainTable& table) {
  return std::ranges::all_of(table.headings, &std::string::empty);
}

std::string title_in(const Row& row) {
  const std::string text = join(row.cells, " ");
  const std::size_t first = text.find_first_not_of("#=-* ");
  return first == std::string::npos
             ? ""
             : text.substr(first, text.find_last_not_of("#=-*: ") - first + 1);
}

/// Sorts the lines under the headings into figures, and what stands between one table and the next.
class BodyReader {
 public:
  BodyReader(PlainTable& table, std::span<const Row> above, std::span<const Row> body)
      : table_(table),
        above_(above),
        body_(body),
        figures_(std::ranges::count_if(body.front().cells, is_figure)) {
    const std::size_t headers = is_unheaded(table) ? 0 : 1;
    titles_.push_back(above.size() > headers ? title_in(above[above.size() - 1 - headers]) : "");
    while (body_.size() > 1 && is_footer(body_.back())) body_ = body_.first(body_.size() - 1);
  }

  void read() {
    std::optional<std::string> title;
    for (std::size_t i = 0; i < body_.size(); ++i) {
      const Row& row = body_[i];
      if (is_from_above(row)) {
        if (!title) title.emplace();
      } else if (is_title(row, i + 1 < body_.size() && is_from_above(body_[i + 1]))) {
        title = title_in(row);
      } else {
        // Headings that come again with no title may only start a new page.
        if (title && !table_.rows.empty() &&
            (!title->empty() || row.at(0) == table_.rows.front().at(0)))
          titles_.push_back(*title);
        title.reset();
        add(row);
      }
    }
    if (table_.rows.empty()) throw InputError("all its lines of numbers are comments.");
    if (titles_.size() > 1) add_title_column();
  }

 private:
  bool is_from_above(const Row& row) const {
    const std::span<const Row> headers =
        above_.last(std::min<std::size_t>(above_.size(), is_unheaded(table_) ? 0 : 1));
    return std::ranges::count(headers, row.cells, &Row::cells) > 0;
  }

  /// Whether it has a figure in few of the places where the first row has one.
  bool lacks_figures(const Row& row, std::ptrdiff_t wanted) const {
    std::ptrdiff_t count = 0;
    for (std::size_t i = 0; i < body_.front().cells.size() && count < wanted; ++i)
      count += is_figure(row.at(i)) && is_figure(body_.front().at(i)) ? 1 : 0;
    return count < wanted;
  }

  bool is_footer(const Row& row) const {
    return lacks_figures(row, 1) || (mentions(row.at(0), {"total", "sum", "mean", "average"}) &&
                                     lacks_figures(row, figures_));
  }

  bool is_title(const Row& row, bool is_above_headings) const {
    if (row.at(0).starts_with('#') ||
        (is_above_headings && !is_figure(row.at(0)) && lacks_figures(row, figures_)))
      return true;
    if (!lacks_figures(row, 1) || std::ranges::any_of(row.cells, is_figure)) return false;
    const bool is_wide = std::ssize(row.cells) - std::ranges::count(row.cells, "") > 1;
    const std::optional<TimeUnit> unit = time_unit_in(join(row.cells, " "));
    if (is_wide && unit)
      row.reject(
          "a second table starts here, under other headings. Give each table a file of its own");
    return !is_wide || table_.delimiter == ' ';
  }

  void add(const Row& row) {
    const std::size_t width = table_.headings.size();
    if (std::ranges::any_of(std::span(row.cells).subspan(std::min(width, row.cells.size())),
                            is_numeral))
      row.reject(
          fmt::format("it has {} cells, and the table has {} columns", row.cells.size(), width));
    table_.rows.emplace_back(row).cells.resize(width);
    tables_.push_back(titles_.size() - 1);
  }

  void add_title_column() {
    const bool are_alike = std::ranges::count(titles_, titles_.front()) == std::ssize(titles_);
    for (std::size_t i = 0; i < titles_.size(); ++i) {
      if (are_alike || titles_[i].empty()) titles_[i] = fmt::format("table {}", i + 1);
    }
    for (std::size_t i = 0; i < tables_.size(); ++i)
      table_.rows[i].cells.push_back(titles_[tables_[i]]);
    table_.headings.emplace_back("title");
    table_.has_titles = true;
  }

  PlainTable& table_;
  std::span<const Row> above_;
  std::span<const Row> body_;
  std::ptrdiff_t figures_;
  std::vector<std::string> titles_;
  std::vector<std::size_t> tables_;  ///< For each row, the index of its title.
};

bool is_one_word(const PlainTable& table, std::size_t column) {
  const std::string_view word = table.rows.front().at(column);
  return !word.empty() && !is_figure(word) &&
         std::ranges::all_of(table.rows, [&](const Row& row) { return row.at(column) == word; });
}

/// In lines such as "N = 1024, time = 0.5 ms", the words that never change are the headings.
void take_headings_from_rows(PlainTable& table, bool has_header) {
  const std::size_t width = table.headings.size() - (table.has_titles ? 1 : 0);
  std::vector<std::size_t> kept;
  std::vector<std::string> headings(1);
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    if (is_one_word(table, column)) {
      headings.back() = join({headings.back(), table.rows.front().cells[column]}, " ");
    } else {
      if (column == width) headings.back() = table.headings.back();
      kept.push_back(column);
      headings.emplace_back();
    }
  }
  headings.pop_back();
  const auto found =
      std::ssize(headings) - std::ranges::count(headings, "") - (table.has_titles ? 1 : 0);
  if (has_header || found < 2) return;
  table.headings = headings;
  table.has_headings_in_rows = true;
  for (Row& row : table.rows) {
    for (std::size_t i = 0; i < kept.size(); ++i) row.cells[i] = row.cells[kept[i]];
    row.cells.resize(kept.size());
  }
}

/// Whether the first row is "kernel, 1024, 2048, 4096", above a row of times for each name.
bool has_sizes_across(const PlainTable& table) {
  const Row& first = table.rows.front();
  const bool is_corner = first.at(0).empty() ||
                         mentions(first.at(0), {"kernel", "name", "size", "n", "method", "workload",
                                                "variant", "version", "impl", "implementation",
                                                "algorithm", "elements", "bytes", "time"});
  if (!is_corner || table.has_titles || table.rows.size() < 2 || first.cells.size() < 3 ||
      is_figure(table.rows[1].at(0)))
    return false;
  if (std::ranges::count(table.rows, first.at(0), [](const Row& row) { return row.at(0); }) > 1)
    return false;
  const CellReader reader({}, table.delimiter, std::nullopt);
  try {
    for (std::size_t column = 2; column < first.cells.size(); ++column) {
      if (reader.size(first, column) <= reader.size(first, column - 1)) return false;
    }
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void turn_sizes_down(PlainTable& table) {
  const std::vector<Row> rows = std::exchange(table.rows, {});
  const Row& sizes = rows.front();
  if (const auto unit = time_unit_in(sizes.at(0))) table.unit = unit;
  const bool names_sizes =
      mentions(sizes.at(0), {"size", "n", "elements", "bytes"}) && !time_unit_in(sizes.at(0));
  table.headings = {"name", names_sizes ? sizes.cells[0] : "size", "time", "unit"};
  for (const Row& row : std::span(rows).subspan(1)) {
    const auto unit = time_unit_in(row.at(0));
    for (std::size_t column = 1; column < sizes.cells.size(); ++column)
      table.rows.push_back(
          {row.line,
           {row.cells[0], sizes.cells[column], row.cells[column], unit ? name_of(*unit) : ""}});
  }
  if (std::ranges::all_of(table.rows, [](const Row& row) { return row.at(3).empty(); }))
    table.headings.pop_back();
}

/// A column of squares, as "512x512", holds their sides.
void take_sides_of_squares(PlainTable& table) {
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    const auto is_square = [&](const Row& row) {
      const std::vector<std::string> sides = sides_of(row.at(column));
      return !sides.empty() && std::ranges::count(sides, sides.front()) == std::ssize(sides);
    };
    if (names_tuning(table.headings[column]) || !std::ranges::all_of(table.rows, is_square))
      continue;
    for (Row& row : table.rows) row.cells[column] = sides_of(row.at(column)).front();
  }
}

}  // namespace

PlainTable find_table(const CellGrid& grid) {
  const std::span<const Row> all(grid.rows);
  const std::span<const Row> above = all.first(find_body(grid.rows));
  const std::span<const Row> body = all.subspan(above.size());
  const std::size_t width = width_of(above, body, grid.delimiter);
  PlainTable table{.headings = headings_above(above, width, grid.delimiter),
                   .delimiter = grid.delimiter,
                   .unit = unit_in_titles(above)};
  const bool has_header =
      !is_unheaded(table) && (grid.delimiter != ' ' || above.back().cells.size() == width);
  BodyReader(table, above, body).read();
  if (!has_header && has_sizes_across(table))
    turn_sizes_down(table);
  else
    take_headings_from_rows(table, has_header);
  take_sides_of_squares(table);
  return table;
}

}  // namespace syncscope
