#pragma once

#include "ui/models/workbench.h"
#include "ui/pages/page.h"

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;
class QStackedWidget;
class QTabWidget;

namespace syncscope {

class AxesForm;
class FigureView;
class PageHead;
class SourcePane;
class TextTable;
class TimelinePanel;

/// A program to audit, and its timeline, timers, kernels, output and findings.
class AuditPage : public Page {
  Q_OBJECT

 public:
  explicit AuditPage(Workbench& workbench);

  Task task() const override { return Task::audit; }
  void set_device(const DeviceInfo&) override {}
  void show_plan(const Plan& plan) override;
  Plan plan() const override;
  void refresh() override;
  Sheet sheet() const override;
  Recording shown_runs() const override;

 private:
  QWidget* make_setup();
  QWidget* make_views();
  void show_charts(const Run& run);
  void fill_details();
  /// Selects its first reading in the timeline, and its line in the source.
  void show_place(const std::string& place);
  void select_timer(const std::string& place);
  void open_report(const Run& run);
  void show_finding(const Finding& finding);
  void show_source(const Run& run);
  void show_output(const HeldRun* held);

  Workbench& workbench_;
  QLineEdit* program_;
  QLineEdit* arguments_;
  QLineEdit* folder_;
  QLineEdit* ignored_;
  QCheckBox* requires_timers_;
  AxesForm* axes_;
  PageHead* head_;
  TimelinePanel* timeline_;
  FigureView* charts_;
  QStackedWidget* views_;
  QWidget* view_choice_;
  QTabWidget* details_;
  TextTable* timers_;
  TextTable* kernels_;
  QPlainTextEdit* output_;
  SourcePane* source_;
  FindingsPanel* findings_;
  int shown_number_ = 0;
  std::size_t shown_output_ = 0;  ///< In bytes.
  bool shown_report_ = false;
};

}  // namespace syncscope
