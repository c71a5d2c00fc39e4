#include "ui/panels/point_table_view.h"

namespace syncscope {

PointTableView::PointTableView()
    : RowView("points", "Measured points"), cases_(new CaseTable(this)) {
  sorted().setSourceModel(cases_);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &PointTableView::selection_changed);
  connect(selectionModel(), &QItemSelectionModel::currentColumnChanged, this,
          &PointTableView::selection_changed);
  connect(cases_, &CaseTable::modelReset, this, [this] { fitted_rows_ = 0; });
  connect(cases_, &CaseTable::columnsInserted, this, [this] { fitted_rows_ = 0; });
}

void PointTableView::follow(const Run* run) {
  cases_->follow(run);
  // Fitting reads many rows, so a long run does it ever more seldom.
  if (cases_->rowCount() <= fitted_rows_ + fitted_rows_ / 8) return;
  fitted_rows_ = cases_->rowCount();
  fit_columns();
}

void PointTableView::select_point(std::size_t point) {
  const QModelIndex cell = sorted().mapFromSource(cases_->cell_of(point));
  selectionModel()->setCurrentIndex(
      cell, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  scrollTo(cell, PositionAtCenter);
}

std::optional<std::size_t> PointTableView::selected_point() const {
  const QItemSelection selection = selectionModel()->selection();
  if (selection.isEmpty()) return std::nullopt;
  return cases_->point_at(sorted().mapToSource(selection.contains(currentIndex())
                                                   ? currentIndex()
                                                   : QModelIndex(selection.front().topLeft())));
}

}  // namespace syncscope
