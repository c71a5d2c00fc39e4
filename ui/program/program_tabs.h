#pragma once

#include "ui/models/workbench.h"
#include "ui/panels/report_tabs.h"
#include "ui/program/tree_panel.h"

namespace syncscope {

class OutputPane;
class SourcePane;

/// The tabs under a program's timeline: its tree, its tables, its source and its output.
class ProgramTabs : public ReportTabs {
  Q_OBJECT

 public:
  ProgramTabs(Workbench& workbench, ProgramSelection& selection);

  /// `held` is null where there is no run. Notes that the page shows `elsewhere` are left out.
  void show_run(const HeldRun* held, const Report& report,
                const std::vector<std::string>& elsewhere);
  /// An empty report takes the tab away.
  void show_changes(const Report& comparison);
  void show_output(const HeldRun* held);
  /// To the first tab that has results, or else to the output.
  void turn_to_result();
  /// False if that line has no source to show.
  bool turn_to_line(const Location& location);
  /// Empty if it is not known.
  std::string code_at(const Location& location) const;
  TreePanel& tree() const { return *tree_; }

 Q_SIGNALS:
  void edit_requested(const QString& file, int line);

 private:
  void choose_row(std::string_view section, int row, const Location& location);
  void choose_line(const Location& line);
  void follow_focus(const QObject* source);

  Workbench& workbench_;
  ProgramSelection& selection_;
  TreePanel* tree_;
  TablePanel* changes_;
  OutputPane* output_;
  SourcePane* source_;
  int shown_number_ = 0;
  bool is_following_ = false;
};

}  // namespace syncscope
