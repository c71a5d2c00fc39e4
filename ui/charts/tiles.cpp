#include "ui/charts/tiles.h"

#include "core/report/heat_scale.h"
#include "ui/text.h"

namespace syncscope {
namespace {

struct TileColors {
  QColor fill;
  QColor text;
};

TileColors colors_of_tile(const Tile& tile, const Theme& theme) {
  if (tile.is_tied) return {with_alpha(theme.accent, 0.3), theme.text};
  if (tile.marked) return {theme.accent, Qt::white};
  if (tile.heat < 0) return {theme.grid, theme.muted};
  const QRgb fill = rgb_of_heat(tile.heat, theme.dark);
  return {fill, rgb_of_text_on(fill)};
}

}  // namespace

void paint_tiles(QPainter& painter, const Plot& plot, const Theme& theme) {
  const std::vector<std::string> rows = plot.rows();
  for (const Tile& tile : plot.chart.tiles) {
    const QRectF box = plot.tile_box(tile, rows).adjusted(1, 1, -1, -1);
    const TileColors colors = colors_of_tile(tile, theme);
    painter.fillRect(box, colors.fill);
    QString label = qt_text(tile.label);
    // A number and its unit take two lines where one is too wide.
    if (painter.fontMetrics().horizontalAdvance(label) + 4 > box.width()) label.replace(' ', '\n');
    const QSizeF needed = painter.fontMetrics().size(0, label);
    const bool fits = needed.width() + 2 <= box.width() && needed.height() <= box.height() + 4;
    painter.setPen(colors.text);
    if (fits || tile.marked) painter.drawText(box, Qt::AlignCenter, fits ? label : "•");
  }
}

double room_for_heat_key(const Chart& chart) {
  return chart.tiles.empty() ? 0 : QFontMetricsF(scaled_font(0.92)).height() + 10;
}

void paint_heat_key(QPainter& painter, const Chart& chart, const Theme& theme, const QRectF& box) {
  const QFontMetricsF metrics(painter.font());
  const double title = metrics.horizontalAdvance(kHeatKeyTitle) + 8;
  const double pitch = metrics.horizontalAdvance("1.25×") + 6;
  const auto width_with = [&](const std::vector<Tile>& tiles) {
    return title + pitch * static_cast<double>(tiles.size());
  };
  std::vector<Tile> tiles = heat_key(chart);
  if (width_with(tiles) > box.width()) tiles = heat_key(chart, 2);
  QRectF cell(box.center().x() - width_with(tiles) / 2, box.top() + 2, title, metrics.height() + 2);
  painter.setPen(theme.muted);
  painter.drawText(cell, Qt::AlignVCenter, kHeatKeyTitle);
  for (const Tile& tile : tiles) {
    cell = {cell.topRight(), QSizeF(pitch, cell.height())};
    const TileColors colors = colors_of_tile(tile, theme);
    painter.fillRect(cell, colors.fill);
    painter.setPen(colors.text);
    painter.drawText(cell, Qt::AlignCenter, qt_text(tile.label));
  }
}

}  // namespace syncscope
