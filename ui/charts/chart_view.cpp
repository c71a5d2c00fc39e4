#include "ui/charts/chart_view.h"

#include <QMenu>
#include <QMouseEvent>
#include <QRubberBand>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/charts/crosshair.h"
#include "ui/charts/key_move.h"
#include "ui/charts/legend_item.h"
#include "ui/charts/pens.h"
#include "ui/charts/readout.h"
#include "ui/text.h"

namespace syncscope {

ChartView::ChartView() : band_(new QRubberBand(QRubberBand::Rectangle, viewport())) {
  setFrameShape(NoFrame);
  setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
  setAlignment(Qt::AlignTop | Qt::AlignLeft);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setViewportUpdateMode(FullViewportUpdate);
  setInteractive(false);
  setAcceptDrops(false);
  viewport()->setMouseTracking(true);
  setAccessibleName("Charts");
  setAccessibleDescription(
      "Press + or - to zoom, an arrow key to pan, Backspace to undo a zoom, and Home to reset.");
  restyle();
}

void ChartView::restyle() {
  if (theme_ == &current_theme()) return;
  theme_ = &current_theme();
  const std::unique_ptr<ChartScene> old(std::exchange(scene_, new ChartScene(*theme_, this)));
  if (old) {
    scene_->set_charts(old->charts());
    scene_->framing() = old->framing();
  }
  setScene(scene_);
  setBackgroundBrush(theme_->surface);
  redraw();
}

void ChartView::redraw() {
  scene_->lay_out(viewport()->size());
  scene_->highlight(selected_);
  viewport()->update();
}

void ChartView::set_charts(std::vector<Chart> charts) {
  scene_->set_charts(std::move(charts));
  redraw();
}

void ChartView::set_placeholder(const QString& text) {
  placeholder_ = text;
  viewport()->update();
}

void ChartView::select(std::optional<Pick> pick) {
  selected_ = std::move(pick);
  redraw();
}

void ChartView::remember_zoom() { history_.push_back(scene_->framing().zoom); }

void ChartView::reset_zoom() {
  history_.clear();
  scene_->framing().zoom.clear();
  redraw();
}

void ChartView::zoom_back() {
  if (history_.empty()) return;
  scene_->framing().zoom = history_.back();
  history_.pop_back();
  redraw();
}

void ChartView::zoom_to(std::size_t item, std::optional<Range> x, std::optional<Range> y) {
  // A run may have taken the chart away during a drag.
  if (item >= scene_->count()) return;
  if (x) scene_->zoom(item, Direction::x, *x);
  if (y) scene_->zoom(item, Direction::y, *y);
  redraw();
}

void ChartView::toggle_series(const std::string& name) {
  std::set<std::string>& hidden = scene_->framing().hidden;
  if (hidden.erase(name) == 0) hidden.insert(name);
  redraw();
}

std::optional<ChartView::Spot> ChartView::spot_at(QPoint point) const {
  const QPointF in_scene = mapToScene(point);
  for (std::size_t item = 0; item < scene_->count(); ++item) {
    const QRectF box = scene_->box(item);
    if (box.contains(in_scene)) return Spot{item, in_scene - box.topLeft()};
  }
  return std::nullopt;
}

QString ChartView::readout_at(QPoint point) const {
  const auto spot = spot_at(point);
  return spot ? qt_text(readout(scene_->plot(spot->item), spot->pixel).text()) : QString();
}

void ChartView::click(QPoint point) {
  const auto spot = spot_at(point);
  if (!spot) return;
  const Plot& plot = scene_->plot(spot->item);
  if (const auto hit = nearest_vertex(plot, spot->pixel)) {
    Q_EMIT picked({plot.chart.id, hit->series->name, hit->vertex.x});
  } else if (const Bar* const bar = bar_at(plot, spot->pixel)) {
    Q_EMIT picked({plot.chart.id, bar->row});
  }
}

void ChartView::changeEvent(QEvent* event) {
  QGraphicsView::changeEvent(event);
  if (scene_ && (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange))
    restyle();
}

void ChartView::resizeEvent(QResizeEvent* event) {
  QGraphicsView::resizeEvent(event);
  redraw();
}

void ChartView::drawForeground(QPainter* painter, const QRectF&) {
  const QRectF shown = mapToScene(viewport()->rect()).boundingRect();
  if (hasFocus() && came_by_keyboard_) paint_focus_ring(*painter, *theme_, shown);
  if (scene_->count() == 0) {
    painter->setPen(theme_->muted);
    painter->drawText(sceneRect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap,
                      placeholder_);
  }
  if (const auto spot = pointer_ && !drag_ ? spot_at(*pointer_) : std::nullopt) {
    const QPointF corner = scene_->box(spot->item).topLeft();
    painter->save();
    painter->translate(corner);
    paint_crosshair(*painter, *theme_, scene_->plot(spot->item), spot->pixel,
                    shown.translated(-corner));
    painter->restore();
  }
}

void ChartView::focusInEvent(QFocusEvent* event) {
  came_by_keyboard_ =
      event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
  QGraphicsView::focusInEvent(event);
  // Unlike other widgets, a graphics view is not repainted when its focus changes.
  viewport()->update();
}

void ChartView::focusOutEvent(QFocusEvent* event) {
  QGraphicsView::focusOutEvent(event);
  viewport()->update();
}

bool ChartView::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::Leave) {
    pointer_.reset();
    viewport()->update();
  }
  return QGraphicsView::viewportEvent(event);
}

void ChartView::wheelEvent(QWheelEvent* event) {
  const auto spot = spot_at(event->position().toPoint());
  // Where the charts overflow the view, the wheel scrolls unless Ctrl is held.
  const bool scrolls = sceneRect().height() > viewport()->height() + 1;
  if (!spot || (scrolls && !event->modifiers().testFlag(Qt::ControlModifier))) {
    return QGraphicsView::wheelEvent(event);
  }
  const Plot& plot = scene_->plot(spot->item);
  const double factor = std::pow(1.25, event->angleDelta().y() / 120.0);
  const QPointF about = plot.to_position(spot->pixel);
  remember_zoom();
  zoom_to(spot->item,
          spot->pixel.x() < plot.area.left() ? std::nullopt
                                             : std::optional(plot.x.zoomed(factor, about.x())),
          spot->pixel.y() > plot.area.bottom() ? std::nullopt
                                               : std::optional(plot.y.zoomed(factor, about.y())));
}

void ChartView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::BackButton) return zoom_back();
  if (event->button() == Qt::RightButton) return;
  if (const std::string name = scene_->legend().series_at(mapToScene(event->pos()));
      !name.empty()) {
    return toggle_series(name);
  }
  if (const auto spot = spot_at(event->pos())) {
    const Plot& plot = scene_->plot(spot->item);
    drag_ =
        Drag{*spot, event->pos(), plot.x, plot.y,
             event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier)};
  }
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) {
    const bool on_legend = !scene_->legend().series_at(mapToScene(event->pos())).empty();
    viewport()->setCursor(on_legend ? Qt::PointingHandCursor : Qt::ArrowCursor);
    pointer_ = event->pos();
    return viewport()->update();
  }
  const QPoint moved = event->pos() - drag_->origin;
  if ((!drag_->moved && moved.manhattanLength() < 6) || drag_->start.item >= scene_->count())
    return;
  if (!std::exchange(drag_->moved, true)) remember_zoom();
  if (!drag_->pans) {
    band_->setGeometry(QRect(drag_->origin, event->pos()).normalized());
    return band_->show();
  }
  const QRectF area = scene_->plot(drag_->start.item).area;
  zoom_to(drag_->start.item, drag_->x.shifted(-moved.x() / area.width() * drag_->x.length()),
          drag_->y.shifted(moved.y() / area.height() * drag_->y.length()));
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  band_->hide();
  pointer_ = event->pos();
  viewport()->update();
  if (!drag || drag->start.item >= scene_->count()) return;
  if (!drag->moved) return click(event->pos());
  if (drag->pans) return;
  const Plot& plot = scene_->plot(drag->start.item);
  const QPoint moved = event->pos() - drag->origin;
  const QRectF box =
      QRectF(plot.to_position(drag->start.pixel), plot.to_position(drag->start.pixel + moved))
          .normalized();
  // A thin box means only its long side.
  const auto side = [](int pixels, Range range) {
    return std::abs(pixels) > 8 && range.length() > 1e-6 ? std::optional(range) : std::nullopt;
  };
  zoom_to(drag->start.item, side(moved.x(), {box.left(), box.right()}),
          side(moved.y(), {box.top(), box.bottom()}));
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* event) {
  spot_at(event->pos()) ? reset_zoom() : mousePressEvent(event);
}

void ChartView::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Home) return reset_zoom();
  if (event->key() == Qt::Key_Backspace) return zoom_back();
  const auto move = key_move(event->key());
  if (!move || scene_->count() == 0) return QGraphicsView::keyPressEvent(event);
  const Plot& plot = scene_->plot(0);
  remember_zoom();
  zoom_to(0, move->applied(plot.x, Direction::x), move->applied(plot.y, Direction::y));
}

void ChartView::contextMenuEvent(QContextMenuEvent* event) {
  QMenu menu(this);
  menu.addAction("Undo zoom", Qt::Key_Backspace, this, &ChartView::zoom_back)
      ->setEnabled(!history_.empty());
  menu.addAction("Reset zoom", Qt::Key_Home, this, &ChartView::reset_zoom);
  menu.addSeparator();
  for (const std::string& name : scene_->legend().series_names()) {
    QAction* const shown =
        menu.addAction(as_menu_text(name), this, [this, name] { toggle_series(name); });
    shown->setCheckable(true);
    shown->setChecked(!scene_->framing().hidden.contains(name));
  }
  menu.exec(event->globalPos());
}

}  // namespace syncscope
