#pragma once

#include "ui/models/text_rows.h"
#include "ui/panels/row_view.h"

namespace syncscope {

/// Shows a Table.
class TextTable : public RowView {
 public:
  TextTable(const QString& id, const QString& name);

  void show_table(const Table& table);
  /// Its index in the table, however that is sorted; -1 with none.
  int current_row() const { return sorted().mapToSource(currentIndex()).row(); }
  void select_row(int row) { setCurrentIndex(sorted().mapFromSource(rows_->index(row, 0))); }
  /// None where the current row is about no source location.
  std::optional<Location> current_location() const;
  /// Selects its first row, or else none.
  void select_location(const Location& location);

 private:
  TextRows* rows_;
};

}  // namespace syncscope
