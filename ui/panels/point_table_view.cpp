#include "ui/panels/point_table_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <algorithm>

#include "core/io/csv.h"
#include "ui/text.h"

namespace syncscope {

PointTableView::PointTableView(QWidget* parent) : QTableView(parent) {
  setObjectName("points");
  setAccessibleName("Measured points");
  sorted_.setSourceModel(&points_);
  sorted_.setSortRole(PointTable::kSortRole);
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
  // Fixed widths, because fitting the contents would read every row each time one arrives.
  const std::array widest{"cublas-sgemm",
                          "256 MiB",
                          "calibrated",
                          "unsupported",
                          "± 32 µs",
                          "Samples",
                          "apparent 30.0 MB/s",
                          "apparent 30.0 GFLOP/s",
                          ""};
  for (int column = 0; column < std::ssize(widest); ++column) {
    setColumnWidth(
        column, fontMetrics().horizontalAdvance(widest.at(static_cast<std::size_t>(column))) + 15);
  }
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &PointTableView::selection_changed);
}

void PointTableView::select_point(std::size_t point) {
  const QModelIndex cell = sorted_.mapFromSource(points_.index(static_cast<int>(point), 0));
  selectionModel()->setCurrentIndex(
      cell, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  scrollTo(cell);
}

std::optional<std::size_t> PointTableView::selected_point() const {
  const QItemSelection selection = selectionModel()->selection();
  if (selection.isEmpty()) return std::nullopt;
  return static_cast<std::size_t>(sorted_.mapToSource(selection.front().topLeft()).row());
}

QString PointTableView::selection_as_text() const {
  QModelIndexList rows = selectionModel()->selectedRows();
  std::sort(rows.begin(), rows.end());
  QString text;
  const auto add_line = [&](const auto& cell_at) {
    for (int column = 0; column < PointTable::kColumns; ++column) {
      text += qt_text(csv_text(cell_at(column).toString().toStdString()));
      text += column + 1 < PointTable::kColumns ? '\t' : '\n';
    }
  };
  add_line([&](int column) { return sorted_.headerData(column, Qt::Horizontal); });
  for (const QModelIndex& row : rows)
    add_line([&](int column) { return row.siblingAtColumn(column).data(); });
  return text;
}

void PointTableView::keyPressEvent(QKeyEvent* event) {
  if (!event->matches(QKeySequence::Copy)) return QTableView::keyPressEvent(event);
  QGuiApplication::clipboard()->setText(selection_as_text());
}

}  // namespace syncscope
