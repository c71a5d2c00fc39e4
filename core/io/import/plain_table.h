#pragma once

#include "core/io/import/cell_grid.h"
#include "core/io/import/headings.h"

namespace syncscope {

/// A user's table in one form, however it was laid out. One rule decides what is read: every number
/// of a row stands under a heading, and no row or column of times is dropped. A text that cannot be
/// read so is refused, by its line.
struct PlainTable {
  std::vector<std::string> headings;  ///< Empty for a column that has none.
  std::vector<Row> rows;
  std::vector<std::optional<TimeUnit>> units;  ///< For each row, the one that its title gives.
  std::vector<std::string> other_lines;        ///< The numbers of the totals and asides left out.
  char delimiter = ',';
};

struct Column {
  std::size_t index = 0;
  std::string heading;
  Meaning meaning = Meaning::unknown;
  std::optional<TimeUnit> unit;  ///< From its heading, or else a cell.
  ColumnUse use;
  std::optional<std::size_t> spread;  ///< For a time: the column of its deviation.
  bool is_told = false;               ///< The user chose its role.
};

/// Throws InputError.
PlainTable find_table(std::string_view text);

/// Finds the times, and takes every other column that tells rows apart for the size, the names or
/// an axis. Throws an InputError if `options` names a column that is not there.
std::vector<Column> assign_roles(const PlainTable& table, const ImportOptions& options);

}  // namespace syncscope
