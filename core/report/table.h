#pragma once

#include <optional>

#include "core/model/format.h"

namespace syncscope {

/// A text as people read it, and the number to sort it by where it is one.
struct Cell {
  Cell() = default;
  Cell(std::string shown, std::optional<double> value = {})
      : text(std::move(shown)), number(value) {}
  Cell(const char* shown) : text(shown) {}

  std::string text;
  std::optional<double> number;
  std::string detail;  ///< Shown after it where there is room, as in the window.

  bool operator==(const Cell& other) const { return text == other.text; }
};

inline Cell quantity_cell(Quantity quantity, std::optional<double> value, int digits = 3) {
  return value ? Cell(format_quantity(quantity, *value, digits), value) : Cell();
}

inline Cell duration_cell(Duration time, int digits = 3) {
  return quantity_cell(Quantity::time, time.count(), digits);
}

/// For the terminal, the window and reports alike.
struct Table {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> rows;
  std::vector<std::string> notes;
};

inline std::vector<std::string> texts_of(const std::vector<Cell>& row) {
  std::vector<std::string> texts;
  texts.reserve(row.size());
  for (const Cell& cell : row) texts.push_back(cell.text);
  return texts;
}

}  // namespace syncscope
