#pragma once

#include <QWidget>

#include "core/report/focus_details.h"
#include "ui/program/program_selection.h"

class QGridLayout;
class QLabel;
class QPushButton;
class QToolButton;
class QVBoxLayout;

namespace syncscope {

class ContentsView;
class Histogram;

/// All that is known of the selected thing, and what can be done with it. It hides with none.
class FocusPane : public QWidget {
  Q_OBJECT

 public:
  explicit FocusPane(ProgramSelection& selection);

  void refresh();
  /// Whether the program can be run again now.
  void set_can_run(bool can_run);

 Q_SIGNALS:
  void line_wanted(const syncscope::Location& location);
  void explain_requested(const syncscope::KernelTotals& kernel);
  void capture_requested(const syncscope::KernelTotals& kernel);

 private:
  QWidget* make_body();
  void show_stack(const FocusDetails& details);
  void show_kernel(const Focus& focus, const FocusDetails& details);

  ProgramSelection& selection_;
  QLabel* title_;
  QToolButton* previous_;
  QToolButton* next_;
  QPushButton* explain_;
  QPushButton* capture_;
  QGridLayout* times_;
  ContentsView* contents_;
  Histogram* histogram_;
  QWidget* kernel_;
  QLabel* kernel_heading_;
  QLabel* full_name_;
  QGridLayout* launch_;
  QLabel* stack_heading_;
  QVBoxLayout* stack_;
  bool can_run_ = true;
};

}  // namespace syncscope
