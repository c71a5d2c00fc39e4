#pragma once

#include "ui/charts/sheet.h"
#include "ui/models/point_revisits.h"
#include "ui/panels/report_tabs.h"

class QPushButton;

namespace syncscope {

class SourcePane;
class ChartView;
class PointTableView;
class RankingPanel;
class TextTable;
class TimelinePanel;

/// Beneath a sweep's charts: its tables, and the samples and the timeline of the selected point.
class DetailsTabs : public ReportTabs {
  Q_OBJECT

 public:
  DetailsTabs(Workbench& workbench, PointRevisits& revisits);

  void follow(const HeldRun* held, const Report& report);
  /// An empty report takes the tab away.
  void show_changes(const Report& comparison);
  /// Only from another table, since the user may be looking at something else.
  void turn_to_changes();
  void turn_to_ranking();
  /// An empty `file` takes the tab away.
  void show_source(const std::string& file, const std::string& error, bool in_front);
  SourcePane& source() const { return *source_; }
  void select_point(std::size_t point);
  const Point* selected_point() const;
  /// Adds the timeline if it is in front.
  void add_to(Sheet& sheet) const;

 Q_SIGNALS:
  void selection_changed();

 private:
  void show_selection();
  void show_timeline();
  void show_targets(const HeldRun* held);

  Workbench& workbench_;
  PointRevisits& revisits_;
  const HeldRun* held_ = nullptr;
  const Run* run_ = nullptr;
  RankingPanel* ranking_;
  PointTableView* table_;
  ChartView* distribution_;
  TimelinePanel* timeline_;
  TablePanel* changes_;
  SourcePane* source_;
  TextTable* targets_;
  QPushButton* trace_;
};

}  // namespace syncscope
