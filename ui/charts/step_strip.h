#pragma once

#include <QWidget>
#include <memory>

#include "ui/charts/sheet.h"
#include "ui/charts/timeline_rows.h"

namespace syncscope {

/// A bar for each step of a profile: the GPU's busy time, and over it the idle time. A click
/// selects a step, and a drag several. Steps are known by their positions in the timeline's index.
class StepStrip : public QWidget {
  Q_OBJECT

 public:
  StepStrip();

  /// It hides where there are no steps.
  void set_rows(std::shared_ptr<const TimelineRows> rows);
  bool has_steps() const { return !bars_.columns.empty(); }
  void mark(std::optional<StepRange> steps);
  /// The stretch that the timeline shows, in µs.
  void set_view(Range range);
  /// The middle of a step's bar.
  QPoint point_of(std::size_t position) const;
  void add_to(Sheet& sheet) const;

 Q_SIGNALS:
  void chosen(const syncscope::StepRange& steps);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  /// One step, or the means of those that share a pixel. The times are in µs.
  struct Column {
    double time = 0;
    double busy = 0;
    double longest = 0;
    bool is_steady = false;
  };
  struct Bars {
    std::vector<Column> columns;
    std::size_t steps = 0;
    double top = 1;  ///< Longer ones run off the strip.
    std::optional<StepRange> marked;
    std::optional<StepRange> in_view;

    /// That of the bars, within the strip's.
    QRectF area_in(const QRectF& box) const;
    void paint(QPainter& painter, const Theme& theme, const QRectF& box) const;
  };

  void gather();
  std::size_t position_at(double x) const;

  std::shared_ptr<const TimelineRows> rows_;
  Bars bars_;
  std::optional<std::size_t> grabbed_;
};

}  // namespace syncscope
