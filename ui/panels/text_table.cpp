#include "ui/panels/text_table.h"

#include <QHeaderView>
#include <algorithm>
#include <numeric>

namespace syncscope {

TextTable::TextTable(const QString& id, const QString& name)
    : RowView(id, name), rows_(new TextRows(this)) {
  sorted().setSourceModel(rows_);
}

void TextTable::show_table(const Table& table) {
  if (rows_->show_table(table)) fit_columns();
}

void TextTable::resizeEvent(QResizeEvent* event) {
  RowView::resizeEvent(event);
  fit_columns();
}

void TextTable::fit_columns() {
  const int columns = rows_->columnCount();
  if (columns == 0) return;
  std::vector<int> widths;
  widths.reserve(static_cast<std::size_t>(columns));
  for (int column = 0; column < columns; ++column)
    widths.push_back(
        std::max(sizeHintForColumn(column) + 4,
                 fontMetrics().horizontalAdvance(
                     rows_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString()) +
                     16));
  const int spare = viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0);
  // Only the last column, which may hold a reason, and the first, which holds names, give way.
  int lacking = -spare;
  for (int* width : {&widths.back(), &widths.front()}) {
    const int given = std::clamp(lacking, 0, std::max(*width - 140, 0));
    *width -= given;
    lacking -= given;
  }
  for (int column = 0; const int width : widths)
    setColumnWidth(column++, width + std::max(spare, 0) / columns);
}

}  // namespace syncscope
