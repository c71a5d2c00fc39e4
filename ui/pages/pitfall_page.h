#pragma once

#include <map>

#include "core/experiments/pitfall.h"
#include "ui/pages/page.h"

class QFormLayout;
class QLabel;
class QListWidget;
class QToolButton;

namespace syncscope {

class CodeView;
class TimelinePanel;

/// The list of pitfalls, and the explanation, the code, the charts and the verdict of the chosen
/// one.
class PitfallPage : public Page {
  Q_OBJECT

 public:
  PitfallPage(const PageKind& kind, Workbench& workbench);

  void set_device(const DeviceInfo& device) override;
  void show_plan(const Plan& plan) override;
  Plan plan() const override;
  void refresh() override;
  Sheet sheet() const override;

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* make_list();
  QWidget* make_code();
  QWidget* make_side();
  const Pitfall& chosen() const;
  const HeldRun* run_of(const Pitfall& pitfall) const;
  const HeldRun* shown_run() const override { return run_of(chosen()); }
  void show_chosen();
  /// Says so if the fields differ from those of the run that is shown.
  void show_settings_used();
  void show_verdicts();
  void follow_front();

  DeviceInfo device_;
  int front_number_ = 0;
  std::map<std::string, Parameters>
      edits_;  ///< By pitfall: the values that differ from the defaults.
  QListWidget* list_;
  QToolButton* show_code_ = nullptr;
  CodeView* wrong_;
  CodeView* right_;
  TimelinePanel* timeline_;
  QFormLayout* parameters_ = nullptr;
  QLabel* used_ = nullptr;
};

}  // namespace syncscope
