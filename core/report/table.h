#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/model/chart.h"
#include "core/model/device_info.h"
#include "core/model/format.h"
#include "core/model/location.h"

namespace syncscope {

/// A stretch of a stacked bar.
struct BarPart {
  Color color = Color::grey;
  double share = 0;
  std::string title;
  bool is_beyond = false;  ///< It lies past the end of what the bar is about.

  bool operator==(const BarPart&) const = default;
};

/// A text as people read it, and the number to sort it by where it is one.
struct Cell {
  Cell() = default;
  Cell(std::string shown, std::optional<double> value = {})
      : text(std::move(shown)), number(value) {}
  Cell(const char* shown) : text(shown) {}

  std::string text;
  std::optional<double> number;
  std::string detail;        ///< Shown after it where there is room, as in the window.
  Tone tone = Tone::plain;   ///< For its colour, where there is any.
  std::vector<BarPart> bar;  ///< Drawn in place of the text, where that can be done.

  bool operator==(const Cell& other) const { return text == other.text; }
};

inline Cell verdict_cell(std::string verdict, Tone tone) {
  Cell cell(std::move(verdict));
  cell.tone = tone;
  return cell;
}

inline Cell quantity_cell(Quantity quantity, std::optional<double> value, int digits = 3) {
  return value ? Cell(format_quantity(quantity, *value, digits), value) : Cell();
}

inline Cell duration_cell(Duration time, int digits = 3) {
  return quantity_cell(Quantity::time, time.count(), digits);
}

/// For a column of parts of a whole, which lines up at one decimal.
inline Cell share_cell(double share) {
  return {share > 0 && share < 0.0005 ? "<0.1%" : fmt::format("{:.1f}%", 100 * share), share};
}

/// For the terminal, the window and reports alike.
struct Table {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> rows;
  std::vector<std::string> notes;
  std::vector<Location> locations;  ///< In the user's program: one for each row, or none.
  std::size_t rows_left_out = 0;    ///< By a brief report.
  bool is_tree = false;  ///< Its first column is indented, and numbered only to keep the order.
};

/// Names and their values, with no header.
inline Table table_of(std::string title, const Properties& properties) {
  Table table{.title = std::move(title)};
  for (const auto& [name, value] : properties) table.rows.push_back({name, value});
  return table;
}

/// Unless it has that one already.
inline void add_note(Table& table, const std::string& note) {
  if (std::ranges::count(table.notes, note) == 0) table.notes.push_back(note);
}

inline std::vector<Table> unless_empty(Table table) {
  std::vector<Table> tables;
  if (!table.rows.empty()) tables.push_back(std::move(table));
  return tables;
}

/// One of the few numbers behind a headline.
struct KeyFigure {
  std::string label;
  std::string value;
  std::string remark;
  Tone tone = Tone::plain;

  bool operator==(const KeyFigure&) const = default;
};

inline void drop_empty_columns(Table& table) {
  if (table.rows.empty()) return;
  for (std::ptrdiff_t column = std::ssize(table.rows.front()); column-- > 0;) {
    const auto is_empty = [&](const std::vector<Cell>& row) {
      return row.begin()[column].text.empty();
    };
    if (!std::ranges::all_of(table.rows, is_empty)) continue;
    if (!table.header.empty()) table.header.erase(table.header.begin() + column);
    for (std::vector<Cell>& row : table.rows) row.erase(row.begin() + column);
  }
}

inline std::vector<std::string> texts_of(const std::vector<Cell>& row) {
  std::vector<std::string> texts;
  texts.reserve(row.size());
  for (const Cell& cell : row) texts.push_back(cell.text);
  return texts;
}

}  // namespace syncscope
