#include "ui/panels/point_table_view.h"

#include <algorithm>
#include <array>

namespace syncscope {

PointTableView::PointTableView()
    : RowView("points", "Measured points"), points_(new PointTable(this)) {
  sorted().setSourceModel(points_);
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
        column, fontMetrics().horizontalAdvance(widest.at(static_cast<std::size_t>(column))) + 19);
  }
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &PointTableView::selection_changed);
}

void PointTableView::follow(const Run* run) {
  points_->follow(run);
  setHorizontalScrollBarPolicy(run ? Qt::ScrollBarAsNeeded : Qt::ScrollBarAlwaysOff);
  if (!run || run->points.empty()) return;
  // A user's kernel or a block size can need more room than any built-in name.
  const QString latest =
      points_->index(points_->rowCount() - 1, PointTable::kWorkload).data().toString();
  const int needed = std::min(fontMetrics().horizontalAdvance(latest) + 19, 360);
  setColumnWidth(PointTable::kWorkload, std::max(columnWidth(PointTable::kWorkload), needed));
}

void PointTableView::select_point(std::size_t point) {
  const QModelIndex cell = sorted().mapFromSource(points_->index(static_cast<int>(point), 0));
  selectionModel()->setCurrentIndex(
      cell, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  scrollTo(cell);
}

std::optional<std::size_t> PointTableView::selected_point() const {
  const QItemSelection selection = selectionModel()->selection();
  if (selection.isEmpty()) return std::nullopt;
  return static_cast<std::size_t>(sorted().mapToSource(selection.front().topLeft()).row());
}

}  // namespace syncscope
