#pragma once

#include <QWidget>
#include <optional>

#include "core/analysis/comparison.h"
#include "ui/models/workbench.h"

class QCheckBox;
class QComboBox;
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
  void settings_changed();

 private:
  QWidget* make_pairing();
  void offer_names(const HeldRun* baseline, const HeldRun* front);
  void show_partner();
  void show_comparison();

  Task task_;
  const Workbench& workbench_;
  QLabel* sentence_;
  QLabel* warnings_;
  QLabel* notes_;
  QDoubleSpinBox* threshold_;
  QCheckBox* strict_;
  QComboBox* old_name_;
  QComboBox* new_name_;
  QWidget* pairing_;
  TextTable* table_;
  Renames renames_;
  std::pair<int, int> runs_;  ///< The numbers of the two that are compared.
  std::tuple<int, int, double, Renames> compared_;
  std::optional<Comparison> comparison_;
};

}  // namespace syncscope
