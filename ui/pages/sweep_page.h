#pragma once

#include "core/analysis/curves.h"
#include "ui/pages/page.h"

class QLabel;

namespace syncscope {

class ChartBar;
class DetailsTabs;
class FigureView;
class FindingsPanel;
class RunList;
class SetupPanel;
struct Pick;

/// Setup, charts and findings, for sweeps and for the bandwidth tests.
class SweepPage : public Page {
  Q_OBJECT

 public:
  SweepPage(Task task, Workbench& workbench);

  Task task() const override { return task_; }
  void set_device(const DeviceInfo& device) override;
  void show_plan(const Plan& plan) override;
  Plan plan() const override;
  void refresh() override;
  Sheet sheet() const override;
  Recording shown_runs() const override;
  std::optional<Comparison> comparison() const override;

  void open_kernels(const std::filesystem::path& file);

 private:
  QWidget* make_results();
  void connect_kernels();
  void rerun_after_save();
  const Run* ceilings() const;
  std::vector<Figure> figures_of(const std::vector<CurveSet>& sets) const;
  void show_texts(std::vector<CurveSet> sets);
  std::optional<Pick> pick_of(const Point& point) const;
  void select_picked(const Pick& pick);
  void highlight_selected();

  Task task_;
  Workbench& workbench_;
  const HeldRun* held_ = nullptr;
  const Run* run_ = nullptr;
  SetupPanel* setup_;
  QLabel* headline_;
  QLabel* source_;
  ChartBar* bar_;
  FigureView* charts_;
  DetailsTabs* details_;
  RunList* runs_;
  FindingsPanel* findings_;
};

}  // namespace syncscope
