#pragma once

#include <QTabWidget>

#include "core/analysis/curves.h"
#include "ui/charts/sheet.h"
#include "ui/models/workbench.h"

class QPushButton;

namespace syncscope {

class FigureView;
class PointTableView;
class TextTable;
class TimelineView;

/// Beneath a sweep's charts: its table, and the samples and the timeline of the selected point.
class DetailsTabs : public QTabWidget {
  Q_OBJECT

 public:
  explicit DetailsTabs(const Workbench& workbench, QWidget* parent = nullptr);

  void follow(const Run* run, const std::vector<CurveSet>& sets);
  void select_point(std::size_t point);
  const Point* selected_point() const;
  /// Adds the timeline if it is in front.
  void add_to(Sheet& sheet) const;

 Q_SIGNALS:
  void selection_changed();
  void trace_requested(const syncscope::Plan& plan);

 private:
  void show_selection();
  void request_trace();
  const Run* trace_of(const Point& point) const;

  const Workbench& workbench_;
  const Run* run_ = nullptr;
  PointTableView* table_;
  FigureView* distribution_;
  TimelineView* timeline_;
  TextTable* peers_;
  QPushButton* trace_;
};

}  // namespace syncscope
