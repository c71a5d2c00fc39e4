#pragma once

#include "core/io/import/options.h"
#include "core/io/import/table_layout.h"
#include "core/model/column_use.h"

namespace syncscope {

struct Column {
  std::size_t index = 0;
  std::string heading;           ///< Empty where the table gives none.
  std::optional<TimeUnit> unit;  ///< From its heading, or else its first cell.
  ColumnUse use;
  std::optional<std::size_t> spread;  ///< For a time: the column of its deviation.
};

/// Finds the times, and takes every other column that tells rows apart for the size, the names or
/// an axis. Throws an InputError if `options` names a column that is not there.
std::vector<Column> assign_roles(const PlainTable& table, const ImportOptions& options);

}  // namespace syncscope
