#pragma once

#include <QWidget>

#include "core/model/plan.h"

class QCheckBox;
class QLabel;
class QLineEdit;
class QToolButton;

namespace syncscope {

class AxesForm;
class CaptureForm;
class PartForm;
class ExplainBoxes;

/// A program of the user's, and whether to audit its timers or its races, or to profile it.
class ProgramForm : public QWidget {
  Q_OBJECT

 public:
  ProgramForm();

  void show_plan(const Plan& plan);
  /// Throws an InputError if no program is named.
  Plan plan() const;
  Task task() const;
  bool finds_races() const;
  void show_task(const Plan& plan);
  /// Whether it names no program.
  bool is_empty() const;

 Q_SIGNALS:
  void changed();
  void task_changed();

 private:
  QWidget* make_jobs();
  void show_job();

  QToolButton* audit_;
  QToolButton* races_;
  QToolButton* profile_;
  QLineEdit* program_;
  QLineEdit* arguments_;
  QLineEdit* folder_;
  QLineEdit* ignored_;
  QCheckBox* requires_timers_;
  QCheckBox* replays_;
  QLineEdit* replayed_;
  ExplainBoxes* explain_;
  CaptureForm* capture_;
  PartForm* part_;
  QWidget* audit_fields_ = nullptr;
  QWidget* replay_fields_ = nullptr;
  AxesForm* axes_;
  QLabel* advice_;
};

}  // namespace syncscope
