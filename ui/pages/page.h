#pragma once

#include <QWidget>

#include "core/report/report.h"
#include "ui/charts/sheet.h"
#include "ui/models/workbench.h"
#include "ui/pages/page_kinds.h"
#include "ui/panels/workspace.h"

namespace syncscope {

class ChartView;
class FindingsPanel;
class PageHead;
class RunList;

/// One tab of the window: it edits a plan, and shows the report of one of the runs that it lists.
class Page : public QWidget {
  Q_OBJECT

 public:
  Page(const PageKind& kind, Workbench& workbench);

  /// It lists the runs of every job that has this as its `listed_with`.
  Task task() const { return kind_.task; }
  virtual void set_device(const DeviceInfo& /*device*/) {}
  virtual void show_plan(const Plan& /*plan*/) {}
  /// What Run would start. Throws an InputError that says why it cannot.
  virtual Plan plan() const = 0;

  /// Redraws from the workbench's runs.
  virtual void refresh() = 0;
  /// What it shows now, for exports.
  virtual Sheet sheet() const;
  virtual Recording shown_runs() const;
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
  /// For a plan that runs a run's program again, where that ran.
  void follow_up_requested(const syncscope::HeldRun& held, const syncscope::Plan& plan);
  void plan_wanted(const syncscope::Plan& plan);
  void edit_requested(const QString& file, int line);
  void capture_requested(const syncscope::HeldRun& held, const syncscope::KernelTotals& kernel);

 protected:
  /// Adds the head, and on the right the runs and the findings, with any `details` under them.
  void lay_out(Workspace::Parts parts, QWidget* details = nullptr);
  /// Null where the page has no run.
  const HeldRun* front() const { return workbench_.runs().front(task()); }
  /// The run that the page reports on, or null.
  virtual const HeldRun* shown_run() const { return front(); }
  /// With no run, it is the invitation to start one.
  Report report_on(const HeldRun* held, ReportOptions options = {}) const;
  /// The job that Run would start.
  virtual Task planned_task() const { return task(); }
  /// Ends a refresh. With `claims_room`, panels give way until the chart has half of the window.
  void show_report(const Report& report, bool claims_room);

  const PageKind& kind_;
  Workbench& workbench_;
  PageHead* head_;
  ChartView* charts_;
  FindingsPanel* findings_;

 private:
  RunList* run_list_;
  Workspace* workspace_ = nullptr;
};

}  // namespace syncscope
