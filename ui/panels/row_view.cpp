#include "ui/panels/row_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <algorithm>
#include <numeric>
#include <vector>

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
  horizontalHeader()->setTextElideMode(Qt::ElideRight);
  horizontalHeader()->setResizeContentsPrecision(200);
  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  setSortingEnabled(true);
}

void RowView::set_wraps(bool wraps) {
  if (wraps == wordWrap()) return;
  setWordWrap(wraps);
  verticalHeader()->setMinimumSectionSize(wraps ? verticalHeader()->defaultSectionSize() : -1);
  verticalHeader()->setSectionResizeMode(wraps ? QHeaderView::ResizeToContents
                                               : QHeaderView::Interactive);
  setVerticalScrollMode(wraps ? ScrollPerPixel : ScrollPerItem);
  fit_columns();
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

void RowView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  fit_columns();
  if (currentIndex().isValid()) scrollTo(currentIndex().siblingAtColumn(0));
}

void RowView::fit_columns() {
  constexpr int kWidestGap = 60;
  const int columns = sorted_.columnCount();
  if (columns == 0) return;
  // Only the style knows what its padding and the arrow of a sorted column take.
  const auto width_of_heading = [&](int column) {
    return horizontalHeader()->sectionSizeHint(column);
  };
  std::vector<int> widths;
  widths.reserve(static_cast<std::size_t>(columns));
  // Or the hints would be those of the wrapped text.
  const bool wraps = wordWrap();
  if (wraps) setWordWrap(false);
  for (int column = 0; column < columns; ++column)
    widths.push_back(std::max(sizeHintForColumn(column) + 2, width_of_heading(column)));
  const int spare = viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0);
  // Only the last column, which may hold a reason, and the first, which holds names, give way.
  int lacking = -spare;
  for (const int column : {columns - 1, 0}) {
    if (wraps && column == 0) break;
    int& width = widths[static_cast<std::size_t>(column)];
    const int given = std::clamp(
        lacking, 0, std::max(width - std::max(wraps ? 220 : 140, width_of_heading(column)), 0));
    width -= given;
    lacking -= given;
  }
  // A last column of words takes what is left, and one of numbers stays near the others.
  horizontalHeader()->setStretchLastSection(
      sorted_.headerData(columns - 1, Qt::Horizontal, Qt::TextAlignmentRole)
          .value<Qt::Alignment>()
          .testFlag(Qt::AlignLeft));
  for (int column = 0; const int width : widths)
    setColumnWidth(column++, width + std::min(std::max(spare, 0) / columns, kWidestGap));
  if (wraps) setWordWrap(true);
}

}  // namespace syncscope
