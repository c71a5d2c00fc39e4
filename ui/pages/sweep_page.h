#pragma once

#include "ui/models/point_revisits.h"
#include "ui/models/save_series.h"
#include "ui/pages/page.h"

class QStackedWidget;

namespace syncscope {

class ChartBar;
class DetailsTabs;
class CompareBar;
class PointExplanation;
class SaveStrip;
class SetupPanel;
class SourcePane;
struct Pick;

/// Setup, charts and findings, for sweeps and for the bandwidth tests.
class SweepPage : public Page {
  Q_OBJECT

 public:
  SweepPage(const PageKind& kind, Workbench& workbench);

  void set_device(const DeviceInfo& device) override;
  void show_plan(const Plan& plan) override;
  Plan plan() const override;
  void refresh() override;
  Sheet sheet() const override;
  Recording shown_runs() const override;
  std::optional<Comparison> comparison() const override;

  bool take_error(const std::string& error) override;

  void open_kernels(const std::filesystem::path& file);
  /// With no metric, the page keeps its own. Throws an InputError if the run in front cannot be
  /// drawn so.
  void choose_charts(ChartChoice choice, std::optional<Metric> metric);

 private:
  void connect_views();
  void connect_kernels();
  void rerun_after_save();
  const Run* ceilings() const;
  ChartSet charts_of(const Report& report) const;
  /// Notes in the report what was left out, or why there is no chart. False if there is none.
  bool show_charts(Report& report);
  void follow_comparison();
  /// Opens a run that has come to the front on its explanation or on what its save changed.
  void choose_lead_view();
  bool shows_comparison() const;
  void show_run(Report& report);
  void show_failed_save(const Save& save);
  void show_main_view(QWidget* view);
  /// In the comparison's view, its report takes the place of the run's headline and charts.
  void add_comparison(Report& report) const;
  void show_source(const std::string& file, const std::string& error);
  void select_featured(const Report& report);
  void select_point(const Point* point);
  void select_picked(const Pick& pick);
  void highlight_selected();

  const HeldRun* held_ = nullptr;
  const Run* run_ = nullptr;
  std::shared_ptr<const AnalysedRun> analysed_;  ///< Null with no run.
  std::vector<Anchor> anchors_;
  int featured_run_ = 0;          ///< The number of the run whose featured point has been selected.
  std::pair<int, int> compared_;  ///< The numbers of the last baseline and run.
  bool prefers_comparison_ = true;
  std::pair<int, bool> led_;  ///< The last run that chose its view, and whether it was live.
  bool prefers_lead_view_ = true;
  bool is_refreshing_ = false;
  std::string shown_file_;
  std::string compile_error_;
  PointRevisits revisits_;
  SaveSeries saves_;
  std::optional<JudgedSave> save_;  ///< If a save caused the run in front.
  SetupPanel* setup_;
  ChartBar* bar_;
  CompareBar* compare_;
  DetailsTabs* details_;
  SaveStrip* strip_;
  PointExplanation* explanation_;
  SourcePane* errors_;  ///< Of a save that does not compile.
  QStackedWidget* views_;
};

}  // namespace syncscope
