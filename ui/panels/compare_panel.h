#pragma once

#include <QWidget>
#include <optional>

#include "core/analysis/comparison.h"
#include "ui/models/workbench.h"

class QDoubleSpinBox;
class QLabel;

namespace syncscope {

class TextTable;

/// The run in front against the pinned baseline, point by point.
class ComparePanel : public QWidget {
  Q_OBJECT

 public:
  ComparePanel(Task task, const Workbench& workbench);

  void refresh();
  TextTable& table() const { return *table_; }
  /// None while there is nothing to compare.
  const std::optional<Comparison>& comparison() const { return comparison_; }

 Q_SIGNALS:
  void threshold_changed();

 private:
  Task task_;
  const Workbench& workbench_;
  QLabel* sentence_;
  QLabel* warnings_;
  QLabel* notes_;
  QDoubleSpinBox* threshold_;
  TextTable* table_;
  std::tuple<int, int, double> compared_;  ///< The runs' numbers, and the threshold.
  std::optional<Comparison> comparison_;
};

}  // namespace syncscope
