#pragma once

#include <QImage>
#include <QWidget>
#include <vector>

#include "ui/charts/timeline_view.h"

namespace syncscope {

/// All of a timeline in a strip, with the stretch that a view shows. A click or a drag moves that.
class TimelineOverview : public QWidget {
  Q_OBJECT

 public:
  explicit TimelineOverview(TimelineView& view);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  double x_of(double time) const;
  void draw_strip();

  TimelineView& view_;

  QImage strip_;  ///< Null when it is out of date.
  const Theme* theme_ = nullptr;
};

}  // namespace syncscope
