#pragma once

#include <QWidget>
#include <memory>

#include "ui/charts/sheet.h"
#include "ui/charts/timeline_painter.h"

namespace syncscope {

/// A timeline that the wheel zooms and a drag pans.
class TimelineView : public QWidget {
  Q_OBJECT

 public:
  explicit TimelineView(QWidget* parent = nullptr);

  /// Null shows the placeholder. The same timeline again keeps its zoom.
  void set_timeline(const Timeline* timeline);
  void set_placeholder(const QString& text);
  /// Zooms to the first reading of the timer at this place, and as far as `reach` from its start.
  void show_timer(const std::string& place, Duration reach);
  void add_to(Sheet& sheet) const;

  Range range() const { return range_; }
  QString readout_at(QPoint point) const;
  QSize sizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  TimelinePainter painter() const { return {*lanes_, current_theme(), rect(), range_}; }
  void show_range(Range range);

  std::unique_ptr<TimelineLanes> lanes_;
  Range range_;
  double grabbed_time_ = 0;
  QString placeholder_;
};

}  // namespace syncscope
