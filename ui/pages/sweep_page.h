#pragma once

#include "core/analysis/curves.h"
#include "core/analysis/ranking.h"
#include "core/report/charts.h"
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
  /// With no metric, the page keeps its own. Throws an InputError if the run in front cannot be
  /// drawn so.
  void choose_charts(ChartChoice choice, std::optional<Metric> metric);

 private:
  QWidget* make_results();
  void connect_kernels();
  void rerun_after_save();
  const Run* ceilings() const;
  Charts charts_of(const std::vector<CurveSet>& sets) const;
  void show_texts(const std::vector<CurveSet>& sets, const std::string& omitted);
  void select_picked(const Pick& pick);
  void highlight_selected();

  Task task_;
  Workbench& workbench_;
  const HeldRun* held_ = nullptr;
  const Run* run_ = nullptr;
  Ranking ranking_;
  std::vector<Anchor> anchors_;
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
