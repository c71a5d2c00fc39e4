#pragma once

#include <optional>

#include "ui/models/workbench.h"
#include "ui/panels/report_tabs.h"

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace syncscope {

class CompareBar;
class ExplanationPanel;
class SourcePane;

/// The tabs under a program's chart: its tables, explanations, source and output.
class ProgramDetails : public ReportTabs {
  Q_OBJECT

 public:
  /// For the runs that are listed under `task`.
  ProgramDetails(Task task, Workbench& workbench);

  /// `held` is null where there is no run. Notes that the page shows `elsewhere` are left out.
  void show_run(const HeldRun* held, const Report& report,
                const std::vector<std::string>& elsewhere);
  /// Turns to the finding's tab. False if it has none.
  bool show_finding(const Finding& finding);
  std::optional<Comparison> comparison() const;

 Q_SIGNALS:
  void location_chosen(const syncscope::Location& location);
  void edit_requested(const QString& file, int line);
  void capture_requested(const syncscope::HeldRun& held, const syncscope::KernelTotals& kernel);
  void changed();

 private:
  QWidget* make_comparison();
  void offer_capture();
  void ask_for_capture();
  void show_location(const Location& location);
  void select_location(const Location& location);
  void turn_to_result(const Report& report);
  void show_source(const Run& run);
  /// Of the kernel that was last selected, or else of the first.
  const Explanation* chosen_explanation(const Run& run) const;
  void show_comparison(const Run& run);
  void show_output();

  Workbench& workbench_;
  const HeldRun* held_ = nullptr;
  ExplanationPanel* explanation_;
  QLabel* verdict_;
  QLabel* alerts_;
  CompareBar* compare_;
  TablePanel* changes_;
  QWidget* comparison_;
  QPlainTextEdit* output_;
  SourcePane* source_;
  QPushButton* capture_;
  int shown_number_ = 0;
  std::size_t shown_output_ = 0;  ///< In bytes.
  bool has_shown_result_ = false;
  std::optional<Case> explained_;
};

}  // namespace syncscope
