#pragma once

#include <QWidget>
#include <array>

#include "core/report/report.h"
#include "ui/charts/sheet.h"
#include "ui/program/program_selection.h"

class QStackedWidget;
class QToolButton;

namespace syncscope {

class ChartView;
class ExplainView;
class FlameGraph;
class StepStrip;
class TimelinePanel;

enum class ProgramView { timeline, flame_graph, charts, explanation, comparison };

/// The middle of the Program page: the strip of steps, over the view that the user has chosen.
class ProgramViews : public QWidget {
  Q_OBJECT

 public:
  /// The comparison's view is the charts, under its `settings`.
  ProgramViews(ProgramSelection& selection, ChartView* charts, QWidget* settings);

  /// Follows the selection's run. A live one's timeline keeps up with it, until the user moves it.
  void show_run(ProgramSelection::Change change, bool is_live, const QString& placeholder);
  /// The timeline is always offered.
  void offer(ProgramView view, bool is_offered);
  ProgramView view() const { return view_; }
  void turn_to(ProgramView view);
  FlameGraph& flame_graph() const { return *flame_; }
  ExplainView& explanation() const { return *explanation_; }
  /// Adds the strip, and the timeline or the flame graph if it is in view.
  void add_to(Sheet& sheet) const;

 Q_SIGNALS:
  void view_changed();

 private:
  QWidget* make_choices();
  void connect_timeline();
  void frame_steps(StepRange positions);
  void frame_run(bool is_live);
  void follow_stretch();
  void follow_focus(const QObject* source);
  void offer_controls();

  ProgramSelection& selection_;
  StepStrip* strip_;
  TimelinePanel* timeline_;
  FlameGraph* flame_;
  ChartView* charts_;
  ExplainView* explanation_;
  QWidget* settings_;
  QStackedWidget* stack_;
  std::array<QToolButton*, 5> choices_{};
  QWidget* choice_row_ = nullptr;
  QWidget* key_ = nullptr;
  QToolButton* clear_;
  ProgramView view_ = ProgramView::timeline;
  bool has_moved_ = false;
  bool is_live_ = false;
};

}  // namespace syncscope
