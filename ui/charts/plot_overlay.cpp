#include "ui/charts/plot_overlay.h"

#include <algorithm>

#include "ui/charts/end_names.h"
#include "ui/charts/labels.h"
#include "ui/charts/pens.h"
#include "ui/charts/readout.h"
#include "ui/charts/tiles.h"

namespace syncscope {

PlotOverlay::PlotOverlay(const Plot& plot, const Theme& theme, QGraphicsItem* parent)
    : QGraphicsItem(parent), plot_(plot), theme_(theme) {
  setZValue(100);
}

void PlotOverlay::refresh() {
  prepareGeometryChange();
  bounds_ = plot_.area.adjusted(0, 0, end_room_, 0) | key_box_;
  update();
}

void PlotOverlay::highlight(std::optional<Pick> pick) {
  highlighted_ = std::move(pick);
  update();
}

void PlotOverlay::paint_markers(QPainter& painter, const Series& series) const {
  if (series.stroke == Stroke::filled) return;
  const QList<QPointF> positions = plot_.visible(series.vertices);
  const double room = plot_.area.width() / static_cast<double>(positions.size() + 1);
  // Crowded markers would only thicken the line.
  if (room < 6 && series.stroke != Stroke::dots) return;
  for (const QPointF position : positions) {
    const QPointF pixel = plot_.to_pixel(position);
    if (!plot_.area.contains(pixel)) continue;
    paint_marker(painter, theme_, series.color, series.stroke, pixel,
                 std::clamp(room / 4, 1.9, 3.4));
  }
}

void PlotOverlay::paint_crowded(QPainter& painter) const {
  painter.save();
  painter.setPen(Qt::NoPen);
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (const Band& band : plot_.chart.bands) {
    QList<QPointF> outline = plot_.visible(band.upper);
    if (!plot_.is_crowded(outline)) continue;
    std::ranges::reverse(outline);
    painter.setBrush(with_alpha(theme_.color(band.color), kBandAlpha));
    painter.drawPolygon(plot_.to_pixels(outline + plot_.visible(band.lower)));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Series& series : plot_.chart.series) {
    const QList<QPointF> positions = plot_.visible(series.vertices);
    if (!plot_.is_crowded(positions)) continue;
    QPen pen = series_pen(theme_, series.color, series.stroke);
    pen.setWidthF(1);
    // Past a pixel's width Qt takes its slow path, which a picture for print can afford.
    pen.setCosmetic(painter.device()->devType() == QInternal::Widget);
    painter.setPen(pen);
    painter.drawPolyline(plot_.to_pixels(positions));
  }
  painter.restore();
}

void PlotOverlay::paint_bars(QPainter& painter) const {
  for (const Bar& bar : plot_.chart.bars) {
    const QRectF box = plot_.bar_box(bar);
    const QColor color = theme_.color(bar.color);
    if (bar.value) {
      const double y = box.center().y();
      painter.setPen(QPen(color, 1.6));
      if (bar.from != bar.to)
        painter.drawLines({QLineF(box.left(), y, box.right(), y),
                           {box.topLeft(), box.bottomLeft()},
                           {box.topRight(), box.bottomRight()}});
      painter.setBrush(color);
      painter.drawEllipse(QPointF(plot_.pixel_of_x(*bar.value), y), 3, 3);
      continue;
    }
    painter.fillRect(box & plot_.area, color);
    if (box.right() <= plot_.area.right() || box.left() >= plot_.area.right()) continue;
    // A break says that it goes on past the edge.
    painter.setPen(QPen(theme_.surface, 2));
    for (const double x : {plot_.area.right() - 14, plot_.area.right() - 9})
      painter.drawLine(QLineF(x, box.bottom() + 1, x + 5, box.top() - 1));
  }
}

void PlotOverlay::paint_marks(QPainter& painter) const {
  painter.setPen(QPen(theme_.muted, 1, Qt::DotLine));
  for (const Mark& mark : plot_.chart.marks) {
    if (mark.x && mark.from_x) {
      const QRectF band(QPointF(plot_.pixel_of_x(*mark.from_x), plot_.area.top()),
                        QPointF(plot_.pixel_of_x(*mark.x), plot_.area.bottom()));
      painter.fillRect(band & plot_.area, with_alpha(theme_.muted, 0.13));
    } else if (const auto line = line_of(plot_, mark)) {
      painter.drawLine(*line);
    }
  }
}

void PlotOverlay::paint_labels(QPainter& painter) const {
  for (const PlacedLabel& label : place_labels(plot_, QFontMetricsF(scaled_font(0.92)))) {
    if (label.is_of_mark) painter.fillRect(label.box, with_alpha(theme_.surface, 0.85));
    painter.setPen(label.is_on_bar    ? theme_.surface
                   : label.is_of_mark ? theme_.muted
                                      : theme_.text);
    painter.drawText(label.box, Qt::AlignCenter | Qt::TextDontClip, label.text);
  }
}

void PlotOverlay::paint_highlight(QPainter& painter, const Pick& pick) const {
  const std::vector<Bar>& bars = plot_.chart.bars;
  if (const auto bar = std::ranges::find(bars, pick.series, &Bar::row); bar != bars.end()) {
    const QRectF box = plot_.bar_box(*bar);
    return painter.fillRect(
        QRectF(plot_.area.left(), box.top() - 3, plot_.area.width(), box.height() + 6),
        with_alpha(theme_.accent, 0.1));
  }
  const std::optional<Vertex> vertex = vertex_at(plot_.chart, pick.series, pick.x);
  if (const auto position = vertex ? plot_.position_of(*vertex) : std::nullopt) {
    painter.setPen(QPen(theme_.text, 1.6));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(plot_.to_pixel(*position), 7.5, 7.5);
  }
}

void PlotOverlay::paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) {
  painter->save();
  painter->setFont(scaled_font(0.92));
  if (end_room_ > 0) paint_end_names(*painter, plot_, theme_);
  if (!key_box_.isEmpty()) paint_heat_key(*painter, plot_.chart, theme_, key_box_);
  painter->setClipRect(plot_.area, Qt::IntersectClip);
  paint_crowded(*painter);
  paint_marks(*painter);
  if (highlighted_) paint_highlight(*painter, *highlighted_);
  paint_bars(*painter);
  paint_tiles(*painter, plot_, theme_);
  for (const Series& series : plot_.chart.series) paint_markers(*painter, series);
  paint_labels(*painter);
  painter->restore();
}

}  // namespace syncscope
