#include "ui/panels/text_table.h"

#include <QHeaderView>

namespace syncscope {

TextTable::TextTable(const QString& id, const QString& name)
    : RowView(id, name), rows_(new TextRows(this)) {
  sorted().setSourceModel(rows_);
}

void TextTable::show_table(const Table& table) {
  if (rows_->show_table(table)) fit_columns();
}

}  // namespace syncscope
