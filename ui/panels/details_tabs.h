#pragma once

#include <QTabWidget>

#include "core/analysis/comparison.h"
#include "core/analysis/curves.h"
#include "core/analysis/ranking.h"
#include "ui/charts/sheet.h"
#include "ui/models/workbench.h"

class QPushButton;

namespace syncscope {

class ComparePanel;
class FigureView;
class PointTableView;
class RankingPanel;
class TextTable;
class TimelineView;

/// Beneath a sweep's charts: its tables, and the samples and the timeline of the selected point.
class DetailsTabs : public QTabWidget {
  Q_OBJECT

 public:
  DetailsTabs(Task task, Workbench& workbench);

  void follow(const HeldRun* held, const std::vector<CurveSet>& sets, const Ranking& ranking);
  const std::optional<Comparison>& comparison() const;
  void select_point(std::size_t point);
  const Point* selected_point() const;
  /// Adds the timeline if it is in front.
  void add_to(Sheet& sheet) const;

 Q_SIGNALS:
  void selection_changed();
  void settings_changed();

 private:
  void show_selection();
  void request_trace();
  const Run* trace_of(const Point& point) const;

  void show_targets(const HeldRun* held);

  Workbench& workbench_;
  const HeldRun* held_ = nullptr;
  const Run* run_ = nullptr;
  RankingPanel* ranking_;
  PointTableView* table_;
  FigureView* distribution_;
  TimelineView* timeline_;
  ComparePanel* compare_;
  TextTable* peers_;
  TextTable* targets_;
  QPushButton* trace_;
};

}  // namespace syncscope
