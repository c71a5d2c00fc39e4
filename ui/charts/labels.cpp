#include "ui/charts/labels.h"

#include <algorithm>

#include "core/model/format.h"
#include "ui/text.h"

namespace syncscope {
namespace {

bool crosses(const QLineF& line, const QRectF& box) {
  if (std::max(line.x1(), line.x2()) < box.left() || std::min(line.x1(), line.x2()) > box.right())
    return false;
  return box.contains(line.p1()) ||
         line.intersects({box.topLeft(), box.bottomRight()}) == QLineF::BoundedIntersection ||
         line.intersects({box.topRight(), box.bottomLeft()}) == QLineF::BoundedIntersection;
}

bool any_crosses(const std::vector<QLineF>& lines, const QRectF& box) {
  return std::ranges::any_of(lines, [&](const QLineF& line) { return crosses(line, box); });
}

class LabelPlacer {
 public:
  LabelPlacer(const Plot& plot, const QFontMetricsF& metrics) : plot_(plot), metrics_(metrics) {
    for (const Series& series : plot.chart.series) {
      const QPolygonF pixels = plot.to_pixels(plot.visible(series.vertices));
      if (series.stroke == Stroke::filled && !pixels.isEmpty())
        fills_.emplace_back(QPolygonF(pixels) << QPointF(pixels.back().x(), plot.area.bottom())
                                              << QPointF(pixels.front().x(), plot.area.bottom()));
      for (qsizetype i = 0; i < pixels.size(); ++i)
        curves_.emplace_back(pixels[i],
                             pixels[series.stroke == Stroke::dots || i == 0 ? i : i - 1]);
    }
    for (const Mark& mark : plot.chart.marks) {
      if (const auto line = line_of(plot, mark)) rules_.push_back(*line);
    }
    std::ranges::sort(rules_, {}, &QLineF::x1);
  }

  std::vector<PlacedLabel> place() && {
    const std::vector<Bar>& bars = plot_.chart.bars;
    for (auto bar = bars.begin(); bar != bars.end(); ++bar) {
      taken_.push_back(plot_.bar_box(*bar));
      if (std::ranges::count(bar + 1, bars.end(), bar->row, &Bar::row) == 0)
        place_at_end(*bar, taken_.back());
    }
    for (const Mark& mark : plot_.chart.marks) place_by_line(mark);
    return std::move(labels_);
  }

 private:
  QSizeF size_of(const QString& text) const { return metrics_.size(0, text) + QSizeF(6, 0); }

  void add(PlacedLabel label) {
    taken_.push_back(label.box);
    labels_.push_back(std::move(label));
  }

  /// A dot's box, widened over the other dots of its row that its label would be printed on.
  QRectF clear_of_other_dots(const Bar& dot, QRectF whole, double label_width) const {
    std::vector<QRectF> others;
    for (const Bar& bar : plot_.chart.bars) {
      if (bar.row == dot.row) others.push_back(plot_.bar_box(bar));
    }
    std::ranges::sort(others, {}, &QRectF::left);
    for (const QRectF& other : others) {
      if (other.right() > whole.right() && other.left() < whole.right() + label_width + 12)
        whole |= other;
    }
    // With no room on the right, the label goes to the left of them all.
    if (whole.right() + label_width + 6 > plot_.area.right()) whole |= others.front();
    return whole;
  }

  void place_at_end(const Bar& bar, QRectF whole) {
    const Bar& first = *std::ranges::find(plot_.chart.bars, bar.row, &Bar::row);
    const double length = bar.to - first.from;
    if (!bar.value) whole |= plot_.bar_box(first);
    const QString text =
        qt_text(bar.label.empty() ? format_quantity(plot_.chart.x.quantity, length) : bar.label);
    const QRectF& area = plot_.area;
    QRectF box({}, size_of(text));
    box.moveCenter(whole.center());
    if (bar.value) whole = clear_of_other_dots(bar, whole, box.width());
    box.moveLeft(std::max(whole.right() + (bar.value ? 6 : 3), area.left()));
    for (const QLineF& rule : rules_) {
      if (crosses(rule, box)) box.moveLeft(rule.x1() + 2);
    }
    if (box.right() <= area.right()) return add({text, box});

    const QRectF shown = whole & area;
    const bool is_on_bar = !bar.value && shown.width() > box.width() + 16;
    box.moveRight(is_on_bar ? shown.right() - (whole.right() > area.right() ? 16 : 2)
                            : whole.left() - 6);
    if (box.left() < area.left()) box.moveRight(area.right());
    if (box.right() <= area.right()) add({text, box, is_on_bar});
  }

  /// The best first. A label must touch its line, or it would seem to be another's.
  std::vector<QPointF> corners_for(const Mark& mark, const QLineF& line, QSizeF size) const {
    const QRectF room = plot_.area.adjusted(3, 2, -3 - size.width(), -2 - size.height());
    // Curves climb to the right, so a floor has room there and a ceiling on the left.
    const bool from_right = mark.y && plot_.chart.y.quantity == Quantity::time;
    constexpr int kSteps = 24;
    std::vector<QPointF> corners;
    for (int step = 0; step <= kSteps; ++step) {
      const double x = room.left() + room.width() * (from_right ? kSteps - step : step) / kSteps;
      const double y = room.top() + room.height() * step / kSteps;
      if (mark.x) {
        corners.insert(corners.end(), {{line.x1() + 2, y}, {line.x1() - 2 - size.width(), y}});
      } else if (mark.y) {
        corners.insert(
            corners.end(),
            {{x, line.y1() - 2 - size.height()}, {x, line.y1() + 2}, {x, line.y1() + 6}});
      } else {
        const double up = room.bottom() - (y - room.top());
        corners.insert(corners.end(), {{room.right(), up}, {room.left(), up}});
      }
    }
    return corners;
  }

  void place_by_line(const Mark& mark) {
    if ((mark.x || mark.y) && !line_of(plot_, mark)) return;
    const QString whole = qt_text(mark.label);
    QString broken = whole;
    if (const qsizetype gap = whole.lastIndexOf(' ', whole.size() / 2); gap > 0) broken[gap] = '\n';
    for (const bool may_hide_a_rule : {false, true}) {
      if (try_beside(mark, whole, may_hide_a_rule) || try_beside(mark, broken, may_hide_a_rule))
        return;
    }
  }

  bool try_beside(const Mark& mark, const QString& text, bool may_hide_a_rule) {
    const QSizeF size = size_of(text);
    for (const QPointF corner : corners_for(mark, line_of(plot_, mark).value_or(QLineF()), size)) {
      const QRectF box(corner, size);
      if (!is_free(box) || (!may_hide_a_rule && any_crosses(rules_, box))) continue;
      add({.text = text, .box = box, .is_of_mark = true});
      return true;
    }
    return false;
  }

  bool is_free(const QRectF& box) const {
    constexpr double kMarker = 3;
    return plot_.area.contains(box) &&
           std::ranges::none_of(fills_,
                                [&](const QPolygonF& fill) {
                                  return fill.containsPoint(box.center(), Qt::OddEvenFill);
                                }) &&
           std::ranges::none_of(taken_,
                                [&](const QRectF& other) { return other.intersects(box); }) &&
           !any_crosses(curves_, box.adjusted(-kMarker, -kMarker, kMarker, kMarker));
  }

  const Plot& plot_;
  const QFontMetricsF& metrics_;
  std::vector<QLineF> curves_;
  std::vector<QPolygonF> fills_;
  std::vector<QLineF> rules_;
  std::vector<QRectF> taken_;
  std::vector<PlacedLabel> labels_;
};

}  // namespace

std::optional<QLineF> line_of(const Plot& plot, const Mark& mark) {
  if (!mark.x && !mark.y) return std::nullopt;
  const auto position =
      position_of(mark.x ? plot.chart.x : plot.chart.y, mark.x.value_or(mark.y.value_or(0)));
  if (!position || !(mark.x ? plot.x : plot.y).holds(*position)) return std::nullopt;
  const QPointF at = plot.to_pixel({*position, *position});
  const QRectF& area = plot.area;
  return mark.x ? QLineF(at.x(), area.top(), at.x(), area.bottom())
                : QLineF(area.left(), at.y(), area.right(), at.y());
}

std::vector<PlacedLabel> place_labels(const Plot& plot, const QFontMetricsF& metrics) {
  if (plot.chart.marks.empty() && plot.chart.bars.empty()) return {};
  return LabelPlacer(plot, metrics).place();
}

}  // namespace syncscope
