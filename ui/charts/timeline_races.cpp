#include "ui/charts/timeline_races.h"

#include <algorithm>

#include "core/model/format.h"
#include "ui/text.h"

namespace syncscope {
namespace {

constexpr double kNarrowestAccess = 6;

struct RaceShape {
  QRectF earlier;
  QRectF later;
  QLineF arrow;
};

QRectF box_of_access(const TimelineLayout& layout, const RacingAccess& access, std::size_t row) {
  // Qt draws nothing that reaches much further.
  const double left = std::clamp(layout.x_of(access.start.count()), -2e4, 2e4);
  const double right = std::clamp(layout.x_of(access.end.count()), left, 2e4);
  const double growth = std::max(kNarrowestAccess - (right - left), 0.0) / 2;
  const QRectF box = layout.row_box(row);
  return {QPointF(left - growth, box.top()), QPointF(right + growth, box.bottom())};
}

/// None where a picture has left out one of its rows.
std::optional<RaceShape> shape_of_race(const TimelineLayout& layout, const MissingEdge& race) {
  const std::optional<std::size_t> from = layout.rows.row_of_lane(race.earlier.lane);
  const std::optional<std::size_t> to = layout.rows.row_of_lane(race.later.lane);
  if (!from || !to) return std::nullopt;
  const QRectF earlier = box_of_access(layout, race.earlier, *from);
  const QRectF later = box_of_access(layout, race.later, *to);
  const auto side = [](const QRectF& box, const QRectF& other) {
    return other.top() < box.top()   ? box.top()
           : other.top() > box.top() ? box.bottom()
                                     : box.center().y();
  };
  return RaceShape{earlier,
                   later,
                   {earlier.right() - kNarrowestAccess / 2, side(earlier, later),
                    later.left() + kNarrowestAccess / 2, side(later, earlier)}};
}

class RacePainter {
 public:
  RacePainter(QPainter& painter, const TimelineLayout& layout, const Theme& theme)
      : painter_(painter), layout_(layout), theme_(theme) {}

  void paint_shape(const MissingEdge& race, const RaceShape& shape) {
    // The wider stroke underneath sets it off from spans of a like colour.
    for (const QPen& pen : {QPen(theme_.surface, 4), QPen(color_of(race), 2)}) {
      paint_access(race.earlier, shape.earlier, pen);
      paint_access(race.later, shape.later, pen);
    }
    painter_.setPen(QPen(theme_.surface, 4));
    painter_.drawLine(shape.arrow);
    painter_.setPen(QPen(color_of(race), 1.8, Qt::DashLine));
    painter_.drawLine(shape.arrow);
    const QLineF back(shape.arrow.p2(), shape.arrow.p1());
    painter_.setPen(QPen(theme_.surface, 1));
    painter_.setBrush(color_of(race));
    painter_.drawPolygon(
        QPolygonF({back.p1(), back.p1() + QLineF::fromPolar(13, back.angle() + 24).p2(),
                   back.p1() + QLineF::fromPolar(13, back.angle() - 24).p2()}));
  }

  /// In the middle of the part of the arrow that is in view, or beside an arrow that it would hide.
  void label_arrow(const MissingEdge& race, const QLineF& arrow) {
    const QString text = race.is_suspicion ? "missing wait?" : "missing wait";
    const auto [low, high] = std::minmax({arrow.x1(), arrow.x2()});
    const double left = std::max(low, layout_.area.left());
    const double right = std::min(high, layout_.area.right());
    if (left > right) return;
    QRectF box = label_box(text);
    box.moveCenter(high > low ? arrow.pointAt(((left + right) / 2 - arrow.x1()) / arrow.dx())
                              : arrow.center());
    const bool hides_it =
        right - left < box.width() + 40 && std::abs(arrow.dy()) < box.height() + 40;
    if (!hides_it && paint_label(race, box, text)) return;
    box.moveLeft(right + 12);
    if (paint_label(race, box, text)) return;
    box.moveRight(left - 12);
    paint_label(race, box, text);
  }

  /// Where it hides no span, and away from the other access. It shrinks to the line if it must.
  void label_access(const MissingEdge& race, const RacingAccess& access, const QRectF& own,
                    const QRectF& other) {
    std::vector<std::pair<QRectF, QString>> places;
    for (const QString& text : {qt_text(join({access.action, access.location.text}, " · ")),
                                qt_text(access.location.text)}) {
      QRectF before = label_box(text);
      before.moveCenter(own.center());
      QRectF after = before;
      before.moveRight(own.left() - 7);
      after.moveLeft(own.right() + 7);
      if (own.center().x() > other.center().x()) std::swap(before, after);
      places.insert(places.end(), {{before, text}, {after, text}});
    }
    std::stable_partition(places.begin(), places.end(),
                          [&](const auto& place) { return is_clear(place.first); });
    for (const auto& [box, text] : places) {
      if (paint_label(race, box, text)) return;
    }
  }

 private:
  QColor color_of(const MissingEdge& race) const {
    return theme_.color(race.is_suspicion ? Tone::doubtful : Tone::bad);
  }

  void paint_access(const RacingAccess& access, const QRectF& box, const QPen& pen) {
    painter_.setPen(pen);
    painter_.setBrush(Qt::NoBrush);
    if (access.end > access.start) return painter_.drawRect(box);
    const QPointF middle = box.center();
    painter_.drawLine(QLineF(middle.x(), box.top(), middle.x(), box.bottom()));
    painter_.setBrush(pen.color());
    painter_.drawEllipse(middle, 3.5, 3.5);
  }

  bool is_clear(const QRectF& box) const {
    for (int x = 0; x < box.width(); x += 16) {
      if (layout_.span_at({box.left() + x, box.center().y()})) return false;
    }
    return true;
  }

  QRectF label_box(const QString& text) const {
    const QFontMetrics metrics = painter_.fontMetrics();
    return {0, 0, metrics.horizontalAdvance(text) + 12.0, metrics.height() + 2.0};
  }

  /// False if it would be cut off, or lie over another.
  bool paint_label(const MissingEdge& race, const QRectF& box, const QString& text) {
    if (!layout_.area.contains(box) ||
        std::ranges::any_of(labels_, [&](const QRectF& other) { return other.intersects(box); }))
      return false;
    labels_.push_back(box);
    painter_.setPen(QPen(with_alpha(color_of(race), 0.5), 1));
    painter_.setBrush(theme_.surface);
    painter_.drawRoundedRect(box, 4, 4);
    painter_.setPen(color_of(race));
    painter_.drawText(box, Qt::AlignCenter, text);
    return true;
  }

  QPainter& painter_;
  const TimelineLayout& layout_;
  const Theme& theme_;
  std::vector<QRectF> labels_;
};

double distance_to(const QLineF& line, QPointF point) {
  const QPointF way = line.p2() - line.p1();
  const double along =
      QPointF::dotProduct(point - line.p1(), way) / std::max(QPointF::dotProduct(way, way), 1.0);
  return QLineF(point, line.pointAt(std::clamp(along, 0.0, 1.0))).length();
}

}  // namespace

void paint_races(QPainter& painter, const TimelineLayout& layout, const Theme& theme,
                 const Emphasis& emphasis) {
  RacePainter races(painter, layout, theme);
  std::vector<std::pair<const MissingEdge*, RaceShape>> in_front;
  painter.save();
  painter.setOpacity(0.4);
  for (const MissingEdge& race : layout.rows.races()) {
    const std::optional<RaceShape> shape = shape_of_race(layout, race);
    if (!shape) continue;
    if (emphasis.race && *emphasis.race != race) {
      races.paint_shape(race, *shape);
    } else {
      in_front.emplace_back(&race, *shape);
    }
  }
  painter.setOpacity(1);
  for (const auto& [race, shape] : in_front) races.paint_shape(*race, shape);
  for (const auto& [race, shape] : in_front) {
    races.label_arrow(*race, shape.arrow);
    if (!emphasis.race) continue;
    races.label_access(*race, race->later, shape.later, shape.earlier);
    races.label_access(*race, race->earlier, shape.earlier, shape.later);
  }
  painter.restore();
}

const MissingEdge* race_at(const TimelineLayout& layout, QPointF point) {
  const MissingEdge* nearest = nullptr;
  double least = kNarrowestAccess;
  for (const MissingEdge& race : layout.rows.races()) {
    const std::optional<RaceShape> shape = shape_of_race(layout, race);
    if (!shape || !layout.area.contains(point)) continue;
    double distance = distance_to(shape->arrow, point);
    // The inside of a wide span is left to the span.
    for (const QRectF& box : {shape->earlier, shape->later})
      distance = std::min({distance, distance_to({box.topLeft(), box.bottomLeft()}, point),
                           distance_to({box.topRight(), box.bottomRight()}, point)});
    if (distance >= least) continue;
    least = distance;
    nearest = &race;
  }
  return nearest;
}

}  // namespace syncscope
