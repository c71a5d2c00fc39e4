#pragma once

#include <QWidget>

#include "core/model/audit.h"

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace syncscope {

/// Which part of a run a profile covers, and what it totals its GPU time by.
class PartForm : public QWidget {
  Q_OBJECT

 public:
  PartForm();

  void show_plan(const AuditPlan& plan);
  /// Throws InputError.
  void fill_in(AuditPlan& plan) const;

 Q_SIGNALS:
  void changed();

 private:
  QCheckBox* is_part_;
  QLineEdit* steps_;
  QLineEdit* delay_;
  QLineEdit* duration_;
  QComboBox* totals_by_;
};

}  // namespace syncscope
