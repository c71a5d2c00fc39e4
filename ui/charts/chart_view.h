#pragma once

#include <QGraphicsView>
#include <optional>

#include "ui/charts/chart_scene.h"

class QRubberBand;

namespace syncscope {

/// Charts that can be explored with the mouse or the keyboard.
class ChartView : public QGraphicsView {
  Q_OBJECT

 public:
  ChartView();

  void set_charts(std::vector<Chart> charts);
  /// Shown while there are no charts.
  void set_placeholder(const QString& text);
  void select(std::optional<Pick> pick);
  void reset_zoom();
  void zoom_back();

  const ChartScene& contents() const { return *scene_; }
  const Framing& framing() const { return scene_->framing(); }
  /// What the crosshair reads at a point of the viewport.
  QString readout_at(QPoint point) const;

 Q_SIGNALS:
  void picked(const syncscope::Pick& pick);

 protected:
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void drawForeground(QPainter* painter, const QRectF& rect) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void focusOutEvent(QFocusEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  /// A point of the viewport, in the coordinates of the chart under it.
  struct Spot {
    std::size_t item = 0;
    QPointF pixel;
  };
  struct Drag {
    Spot start;
    QPoint origin;
    Range x;
    Range y;
    bool pans = false;
    bool moved = false;
  };

  std::optional<Spot> spot_at(QPoint point) const;
  void restyle();
  void redraw();
  void remember_zoom();
  void zoom_to(std::size_t item, std::optional<Range> x, std::optional<Range> y);
  void toggle_series(const std::string& name);
  void click(QPoint point);

  ChartScene* scene_ = nullptr;
  const Theme* theme_ = nullptr;
  QRubberBand* band_;
  QString placeholder_;
  std::optional<Pick> selected_;
  std::optional<Drag> drag_;
  std::optional<QPoint> pointer_;
  bool came_by_keyboard_ = false;
  std::vector<std::map<std::string, Range>> history_;
};

}  // namespace syncscope
