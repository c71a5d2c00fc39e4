#pragma once

#include <QWidget>

#include "core/analysis/comparison.h"
#include "ui/charts/sheet.h"
#include "ui/models/run_library.h"
#include "ui/models/workbench.h"
#include "ui/panels/workspace.h"

namespace syncscope {

class FindingsPanel;
class RunList;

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

  /// Shows why a run failed, if the page has a better place for that than a notice.
  virtual bool take_error(const std::string& /*error*/) { return false; }
  Workspace& workspace() const { return *workspace_; }

 Q_SIGNALS:
  void plan_changed();
  void run_requested(const syncscope::Plan& plan);
  /// The same, with the runs of the batch `beside` kept in view.
  void rerun_requested(const syncscope::Plan& plan, int beside);
  void repeat_requested(const syncscope::HeldRun& held);
  void plan_wanted(const syncscope::Plan& plan);
  void edit_requested(const QString& file, int line);

 protected:
  /// Puts the runs and the findings on the right.
  void lay_out(Workspace::Parts parts, RunList* runs, FindingsPanel* findings);
  /// After a refresh. With `claims_room`, panels give way until the chart has half of the window.
  void settle(bool claims_room);

 private:
  Workspace* workspace_ = nullptr;
  RunList* run_list_ = nullptr;
  FindingsPanel* finding_list_ = nullptr;
};

}  // namespace syncscope
