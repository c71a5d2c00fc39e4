#pragma once

#include "core/report/step_comparison.h"
#include "ui/pages/page.h"
#include "ui/program/program_selection.h"

namespace syncscope {

class CompareBar;
class FocusPane;
class LinePair;
class ProgramForm;
class ProgramTabs;
class ProgramViews;
struct Pick;

/// A program to audit or to profile, and its views, which all follow one selection.
class ProgramPage : public Page {
  Q_OBJECT

 public:
  ProgramPage(const PageKind& kind, Workbench& workbench);

  void show_plan(const Plan& plan) override;
  Plan plan() const override;
  void refresh() override;
  Sheet sheet() const override;
  std::optional<Comparison> comparison() const override;

  ProgramSelection& selection() { return *selection_; }

 protected:
  Task planned_task() const override;

 private:
  void connect_parts();
  /// True if the comparison has changed. That of the steps refers to the selection's copy of the
  /// run.
  bool follow_comparison(bool has_new_copy);
  /// Turns to the view and the tab that have the answer.
  void open_on_answer(bool has_new_comparison);
  void select_answer();
  void show_selection(bool is_other_run = false);
  Report shown_report() const;
  void show_head();
  void show_explanation(Report& report);
  void choose_finding(const Finding& finding);
  void choose_bar(const Pick& pick);
  void explain(const KernelTotals& kernel);
  void follow_focus(const QObject* source);
  void show_line_pair();
  void go_to_line(const Location& location);

  ProgramSelection* selection_;
  ProgramForm* form_;
  CompareBar* compare_;
  ProgramViews* views_;
  ProgramTabs* tabs_;
  FocusPane* focus_;
  LinePair* lines_;
  std::optional<StepComparison> steps_;
  std::optional<Finding> cause_;  ///< What the headline names.
  std::optional<Case> explained_;
  bool has_shown_result_ = false;
};

}  // namespace syncscope
