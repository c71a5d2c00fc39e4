#include "ui/charts/end_names.h"

#include <algorithm>

#include "ui/text.h"

namespace syncscope {
namespace {

constexpr double kLeaderLength = 18;

struct EndName {
  const Series* series = nullptr;
  QPointF end;
  double y = 0;
};

/// Pushes neighbours apart by equal shares, so that each name stays near its own curve.
void spread(std::vector<EndName>& names, double pitch, double top, double bottom) {
  for (int pass = 0; pass < 400; ++pass) {
    for (std::size_t i = 1; i < names.size(); ++i) {
      const double overlap = std::max(0.0, pitch - (names[i].y - names[i - 1].y));
      names[i - 1].y -= overlap / 2;
      names[i].y += overlap / 2;
    }
    for (EndName& name : names) name.y = std::max(top, std::min(name.y, bottom));
  }
}

}  // namespace

double room_for_end_names(const Chart& chart, QSizeF item) {
  if (!chart.names_ends) return 0;
  const QFontMetricsF metrics(scaled_font(0.92));
  double widest = 0;
  for (const Series& series : chart.series)
    widest = std::max(widest, metrics.horizontalAdvance(qt_text(series.name)));
  const double needed = widest + kLeaderLength + 8;
  const bool fits = needed < item.width() / 3 &&
                    metrics.height() * static_cast<double>(chart.series.size() + 4) < item.height();
  return fits && widest > 0 ? needed : 0;
}

void paint_end_names(QPainter& painter, const Plot& plot, const Theme& theme) {
  std::vector<EndName> names;
  for (const Series& series : plot.chart.series) {
    const QPolygonF pixels = plot.to_pixels(plot.visible(series.vertices));
    const auto last = std::find_if(pixels.rbegin(), pixels.rend(),
                                   [&](QPointF pixel) { return plot.area.contains(pixel); });
    if (last != pixels.rend()) names.push_back({&series, *last, last->y()});
  }
  std::ranges::stable_sort(names, {}, &EndName::y);
  const double pitch = painter.fontMetrics().height();
  spread(names, pitch, plot.area.top() + pitch / 2, plot.area.bottom() - pitch / 2);
  const double edge = plot.area.right();
  for (const EndName& name : names) {
    const QColor color = theme.color(name.series->color);
    painter.setPen(QPen(with_alpha(color, 0.6), 0.8, Qt::DotLine));
    painter.drawPolyline(QPolygonF{
        {name.end + QPointF(5, 0), {edge, name.end.y()}, {edge + kLeaderLength - 5, name.y}}});
    painter.setPen(theme.dark ? color : color.darker(115));
    painter.drawText(QRectF(edge + kLeaderLength - 2, name.y - pitch / 2, 0, pitch),
                     Qt::AlignVCenter | Qt::TextDontClip, qt_text(name.series->name));
  }
}

}  // namespace syncscope
