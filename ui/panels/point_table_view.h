#pragma once

#include <optional>

#include "ui/models/case_table.h"
#include "ui/panels/row_view.h"

namespace syncscope {

/// A run's points, one of which may be selected.
class PointTableView : public RowView {
  Q_OBJECT

 public:
  PointTableView();

  void follow(const Run* run);
  /// Points are known by their index in the run.
  void select_point(std::size_t point);
  std::optional<std::size_t> selected_point() const;

 Q_SIGNALS:
  void selection_changed();

 private:
  CaseTable* cases_;
  int fitted_rows_ = 0;
};

}  // namespace syncscope
