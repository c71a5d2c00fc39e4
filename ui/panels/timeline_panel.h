#pragma once

#include <QWidget>
#include <vector>

#include "ui/charts/timeline_view.h"

class QLabel;
class QLineEdit;

namespace syncscope {

class TimelineOverview;

/// A timeline with its overview, its search and its readout.
class TimelinePanel : public QWidget {
  Q_OBJECT

 public:
  TimelinePanel();

  TimelineView& view() const { return *view_; }

 private:
  void search();
  void show_next_match();
  void show_readout();

  TimelineView* view_;
  TimelineOverview* overview_;
  QLineEdit* search_;
  QLabel* count_;
  QLabel* readout_;
  trace::SpanSet matches_;
  std::optional<trace::FoundSpan> shown_match_;
};

}  // namespace syncscope
