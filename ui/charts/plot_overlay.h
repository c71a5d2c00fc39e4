#pragma once

#include <QGraphicsItem>
#include <optional>

#include "ui/charts/plot.h"
#include "ui/theme.h"

namespace syncscope {

inline constexpr double kBandAlpha = 0.16;

/// What Qt Charts does not draw: crowded series, markers, marks with their labels, bars, tiles and
/// the selection.
class PlotOverlay : public QGraphicsItem {
 public:
  PlotOverlay(const Plot& plot, const Theme& theme, QGraphicsItem* parent);

  void refresh();
  /// The width beside the plot for its series' names; 0 for none.
  void name_ends_in(double room) { end_room_ = room; }
  /// Empty for a chart that is no heat map.
  void put_heat_key_in(const QRectF& box) { key_box_ = box; }
  void highlight(std::optional<Pick> pick);

  QRectF boundingRect() const override { return bounds_; }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

 private:
  void paint_markers(QPainter& painter, const Series& series) const;
  void paint_crowded(QPainter& painter) const;
  void paint_bars(QPainter& painter) const;
  void paint_marks(QPainter& painter) const;
  void paint_labels(QPainter& painter) const;
  void paint_highlight(QPainter& painter, const Pick& pick) const;

  const Plot& plot_;
  const Theme& theme_;
  QRectF bounds_;
  QRectF key_box_;
  double end_room_ = 0;
  std::optional<Pick> highlighted_;
};

}  // namespace syncscope
