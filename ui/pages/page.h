#pragma once

#include <QWidget>

#include "core/analysis/comparison.h"
#include "ui/charts/sheet.h"
#include "ui/models/run_library.h"
#include "ui/models/workbench.h"

namespace syncscope {

/// One tab of the window: it edits a plan for its task, and shows the runs of that task.
class Page : public QWidget {
  Q_OBJECT

 public:
  using QWidget::QWidget;

  virtual Task task() const = 0;
  virtual void set_device(const DeviceInfo& device) = 0;
  virtual void show_plan(const Plan& plan) = 0;
  /// What Run would start. Throws an InputError that says why it cannot.
  virtual Plan plan() const = 0;

  /// Redraws from the workbench's runs.
  virtual void refresh() = 0;
  /// What it shows now, for exports.
  virtual Sheet sheet() const = 0;
  virtual Recording shown_runs() const = 0;
  virtual std::optional<Comparison> comparison() const { return std::nullopt; }

 Q_SIGNALS:
  void plan_changed();
  void run_requested(const syncscope::Plan& plan);
  /// The same, with the runs of the batch `beside` kept in view.
  void rerun_requested(const syncscope::Plan& plan, int beside);
  void repeat_requested(const syncscope::HeldRun& held);
};

}  // namespace syncscope
