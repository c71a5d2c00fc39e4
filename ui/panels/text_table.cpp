#include "ui/panels/text_table.h"

#include <algorithm>

#include "ui/panels/stacked_bar.h"

namespace syncscope {

TextTable::TextTable(const QString& id, const QString& name)
    : RowView(id, name), rows_(new TextRows(this)) {
  sorted().setSourceModel(rows_);
  setItemDelegate(new BarDelegate(this));
}

void TextTable::show_table(const Table& table) {
  if (rows_->show_table(table)) fit_columns();
}

std::optional<Location> TextTable::current_location() const {
  const int row = current_row();
  if (row < 0 || row >= std::ssize(rows_->locations())) return std::nullopt;
  return rows_->locations()[static_cast<std::size_t>(row)];
}

void TextTable::select_location(const Location& location) {
  const std::vector<Location>& all = rows_->locations();
  const auto found = std::ranges::find(all, location);
  select_row(found == all.end() ? -1 : static_cast<int>(found - all.begin()));
}

}  // namespace syncscope
