#pragma once

#include "ui/models/text_rows.h"
#include "ui/panels/row_view.h"

namespace syncscope {

/// Shows a Table.
class TextTable : public RowView {
 public:
  TextTable(const QString& id, const QString& name);

  void show_table(const Table& table);

 private:
  TextRows* rows_;
};

}  // namespace syncscope
