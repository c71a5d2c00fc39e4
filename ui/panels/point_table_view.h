#pragma once

#include <QSortFilterProxyModel>
#include <QTableView>
#include <optional>

#include "ui/models/point_table.h"

namespace syncscope {

/// A run's points in a table that sorts, filters and copies.
class PointTableView : public QTableView {
  Q_OBJECT

 public:
  explicit PointTableView(QWidget* parent = nullptr);

  void follow(const Run* run) { points_.follow(run); }
  void filter(const QString& text) { sorted_.setFilterFixedString(text); }
  /// Points are known by their index in the run.
  void select_point(std::size_t point);
  std::optional<std::size_t> selected_point() const;

 Q_SIGNALS:
  void selection_changed();

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QString selection_as_text() const;

  PointTable points_;
  QSortFilterProxyModel sorted_;
};

}  // namespace syncscope
