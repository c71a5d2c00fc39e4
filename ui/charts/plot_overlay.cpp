#include "ui/charts/plot_overlay.h"

#include <algorithm>

#include "core/model/format.h"
#include "ui/charts/end_names.h"
#include "ui/charts/pens.h"
#include "ui/text.h"

namespace syncscope {

namespace {

/// Moves a label off the others: to the right as far as `edge`, and then down. A level's label must
/// stay on its line while it can, or it would seem to be another's.
QRectF clear_of(const std::vector<QRectF>& taken, QRectF box, double edge) {
  while (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); })) {
    const double step = box.width() / 8;
    box.right() + step < edge ? box.translate(step, 0) : box.translate(0, box.height() + 1);
  }
  return box;
}

}  // namespace

PlotOverlay::PlotOverlay(const Plot& plot, const Theme& theme, QGraphicsItem* parent)
    : QGraphicsItem(parent), plot_(plot), theme_(theme) {
  setZValue(100);
}

void PlotOverlay::refresh() {
  prepareGeometryChange();
  bounds_ = plot_.area.adjusted(0, 0, end_room_, 0);
  update();
}

void PlotOverlay::highlight(std::optional<Vertex> vertex) {
  highlighted_ = vertex;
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
    paint_marker(painter, theme_, series.ink, series.stroke, pixel, std::clamp(room / 4, 1.9, 3.4));
  }
}

void PlotOverlay::paint_crowded(QPainter& painter) const {
  painter.save();
  painter.setPen(Qt::NoPen);
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (const Band& band : plot_.figure.bands) {
    QList<QPointF> outline = plot_.visible(band.upper);
    if (!plot_.is_crowded(outline)) continue;
    std::ranges::reverse(outline);
    painter.setBrush(with_alpha(theme_.colour(band.ink), kBandAlpha));
    painter.drawPolygon(plot_.to_pixels(outline + plot_.visible(band.lower)));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Series& series : plot_.figure.series) {
    const QList<QPointF> positions = plot_.visible(series.vertices);
    if (!plot_.is_crowded(positions)) continue;
    QPen pen = series_pen(theme_, series.ink, series.stroke);
    pen.setWidthF(1);
    // Past a pixel's width Qt takes its slow path, which a picture for print can afford.
    pen.setCosmetic(painter.device()->devType() == QInternal::Widget);
    painter.setPen(pen);
    painter.drawPolyline(plot_.to_pixels(positions));
  }
  painter.restore();
}

void PlotOverlay::paint_bars(QPainter& painter) const {
  const std::vector<Bar>& bars = plot_.figure.bars;
  for (const Bar& bar : bars) {
    const QRectF box = plot_.bar_box(bar);
    painter.fillRect(box & plot_.area, theme_.colour(bar.ink));
    const auto last =
        std::find_if(bars.rbegin(), bars.rend(), [&](const Bar& b) { return b.row == bar.row; });
    if (&*last != &bar) continue;
    const double length = bar.to - std::ranges::find(bars, bar.row, &Bar::row)->from;
    const QString text = qt_text(format_quantity(plot_.figure.x.quantity, length));
    const double width = painter.fontMetrics().horizontalAdvance(text) + 6;
    const bool is_inside = box.right() + width > plot_.area.right() && box.width() > width + 6;
    painter.setPen(is_inside ? Qt::white : theme_.text);
    painter.drawText(QRectF(box.right() + (is_inside ? -width : 6), box.center().y() - 12, 200, 24),
                     Qt::AlignVCenter, text);
  }
}

void PlotOverlay::paint_tiles(QPainter& painter) const {
  const std::vector<std::string> rows = plot_.rows();
  for (const Tile& tile : plot_.figure.tiles) {
    const QRectF box = plot_.tile_box(tile, rows).adjusted(1, 1, -1, -1);
    painter.fillRect(box, tile.marked ? with_alpha(theme_.accent, tile.is_tied ? 0.3 : 1)
                          : tile.heat < 0
                              ? theme_.grid
                              : with_alpha(theme_.colour(Ink::orange), 0.07 + 0.68 * tile.heat));
    QString label = qt_text(tile.label);
    // A number and its unit take two lines where one is too wide.
    if (painter.fontMetrics().horizontalAdvance(label) + 4 > box.width()) label.replace(' ', '\n');
    const QSizeF needed = painter.fontMetrics().size(0, label);
    const bool fits = needed.width() + 2 <= box.width() && needed.height() <= box.height() + 4;
    painter.setPen(tile.marked && !tile.is_tied ? Qt::white
                   : tile.heat < 0              ? theme_.muted
                                                : theme_.text);
    if (fits || tile.marked) painter.drawText(box, Qt::AlignCenter, fits ? label : "•");
  }
}

void PlotOverlay::paint_marks(QPainter& painter) const {
  const QRectF& area = plot_.area;
  std::vector<QRectF> taken;
  for (const Mark& mark : plot_.figure.marks) {
    const auto position =
        position_of(mark.x ? plot_.figure.x : plot_.figure.y, mark.x.value_or(mark.y.value_or(0)));
    if (!position || !(mark.x ? plot_.x : plot_.y).holds(*position)) continue;
    const QPointF at = plot_.to_pixel({*position, *position});
    painter.setPen(QPen(theme_.muted, 1, Qt::DotLine));
    painter.drawLine(mark.x ? QLineF(at.x(), area.top(), at.x(), area.bottom())
                            : QLineF(area.left(), at.y(), area.right(), at.y()));

    const QString text = qt_text(mark.label);
    QRectF box({}, painter.fontMetrics().size(0, text) + QSize(6, 0));
    if (mark.x) {
      box.moveTopLeft({at.x() + 2, area.top() + 2});
      if (box.right() > area.right()) box.moveRight(at.x() - 2);
    } else {
      // Curves climb to the right, so a floor has room there and a ceiling on the left.
      box.moveBottomLeft({area.left() + 3, at.y() - 1});
      if (plot_.figure.y.quantity == Quantity::time) box.moveRight(area.right() - 3);
      if (box.top() < area.top()) box.moveTop(at.y() + 2);
    }
    box = clear_of(taken, box, mark.x ? area.left() : area.right());
    taken.push_back(box);
    painter.fillRect(box, with_alpha(theme_.surface, 0.75));
    painter.drawText(box, Qt::AlignCenter, text);
  }
}

void PlotOverlay::paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) {
  painter->save();
  painter->setFont(scaled_font(0.92));
  if (end_room_ > 0) paint_end_names(*painter, plot_, theme_);
  painter->setClipRect(plot_.area, Qt::IntersectClip);
  paint_crowded(*painter);
  paint_bars(*painter);
  paint_tiles(*painter);
  paint_marks(*painter);
  for (const Series& series : plot_.figure.series) paint_markers(*painter, series);
  if (const auto position = highlighted_ ? plot_.position_of(*highlighted_) : std::nullopt) {
    painter->setPen(QPen(theme_.text, 1.6));
    painter->setBrush(Qt::NoBrush);
    painter->drawEllipse(plot_.to_pixel(*position), 7.5, 7.5);
  }
  painter->restore();
}

}  // namespace syncscope
