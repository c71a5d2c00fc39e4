#pragma once

#include "core/io/import/cell_grid.h"

namespace syncscope {

/// A user's table in one form, however it was laid out: a heading for each column, and figures.
struct PlainTable {
  std::vector<std::string> headings;  ///< Empty for a column that has none.
  std::vector<Row> rows;
  char delimiter = ',';
  std::optional<TimeUnit> unit;       ///< From its titles.
  bool has_headings_in_rows = false;  ///< As in "size 8 took 2 ms".
  bool has_titles =
      false;  ///< It was several tables, and its last column says which a row is from.
};

/// Throws InputError.
PlainTable find_table(const CellGrid& grid);

}  // namespace syncscope
