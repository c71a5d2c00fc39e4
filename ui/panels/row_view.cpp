#include "ui/panels/row_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <algorithm>

#include "core/io/csv.h"
#include "ui/text.h"

namespace syncscope {

RowView::RowView(const QString& id, const QString& name) {
  setObjectName(id);
  setAccessibleName(name);
  sorted_.setSortRole(Qt::UserRole);
  sorted_.setFilterKeyColumn(-1);
  sorted_.setFilterCaseSensitivity(Qt::CaseInsensitive);
  QTableView::setModel(&sorted_);

  setFrameShape(NoFrame);
  setShowGrid(false);
  setWordWrap(false);
  setAlternatingRowColors(true);
  setTabKeyNavigation(false);
  setSelectionBehavior(SelectRows);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setStretchLastSection(true);
  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  setSortingEnabled(true);
}

QString RowView::selection_as_text() const {
  QModelIndexList rows = selectionModel()->selectedRows();
  std::sort(rows.begin(), rows.end());
  QString text;
  const int columns = sorted_.columnCount();
  const auto add_line = [&](const auto& cell_at) {
    for (int column = 0; column < columns; ++column) {
      text += qt_text(csv_text(cell_at(column).toString().toStdString()));
      text += column + 1 < columns ? '\t' : '\n';
    }
  };
  add_line([&](int column) { return sorted_.headerData(column, Qt::Horizontal); });
  for (const QModelIndex& row : rows)
    add_line([&](int column) { return row.siblingAtColumn(column).data(); });
  return text;
}

void RowView::keyPressEvent(QKeyEvent* event) {
  if (!event->matches(QKeySequence::Copy)) return QTableView::keyPressEvent(event);
  QGuiApplication::clipboard()->setText(selection_as_text());
}

}  // namespace syncscope
