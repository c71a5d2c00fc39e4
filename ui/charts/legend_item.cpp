#include "ui/charts/legend_item.h"

#include <QFontMetricsF>
#include <algorithm>

#include "core/report/sweep_chart.h"
#include "ui/charts/pens.h"
#include "ui/text.h"

namespace syncscope {
namespace {

constexpr double kKeyWidth = 26;
constexpr double kLegendMargin = 14;

}  // namespace

void LegendItem::set_entries(const std::vector<Chart>& charts,
                             const std::set<std::string>& hidden) {
  entries_.clear();
  const auto is_hidden = [&](const std::string& name) { return hidden.contains(name); };
  const auto add = [&](Entry entry) {
    if (!entry.name.empty() && std::ranges::count(entries_, entry.name, &Entry::name) == 0)
      entries_.push_back(std::move(entry));
  };
  for (const Chart& chart : charts) {
    for (const Series& series : chart.series)
      add({series.name, series.color, series.stroke, Kind::series, is_hidden(series.name)});
    for (const Bar& bar : chart.bars) add({bar.name, bar.color, Stroke::filled, Kind::bar});
  }
  for (const Chart& chart : charts) {
    for (const Band& band : chart.bands)
      add({legend_name(band), band.color, Stroke::filled, Kind::band,
           std::ranges::any_of(band.series, is_hidden)});
  }
}

double LegendItem::wrap(double width) {
  prepareGeometryChange();
  const QFontMetricsF metrics(scaled_font(1));
  const double line = metrics.height() + 6;
  QPointF corner(kLegendMargin, 0);
  for (Entry& entry : entries_) {
    const double needed = kKeyWidth + 8 + metrics.horizontalAdvance(qt_text(entry.name));
    if (corner.x() > kLegendMargin && corner.x() + needed > width)
      corner = {kLegendMargin, corner.y() + line};
    entry.box = {corner, QSizeF(needed, line)};
    corner.rx() += needed + 16;
  }
  bounds_ = {0, 0, width, entries_.empty() ? 0 : corner.y() + line};
  update();
  return bounds_.height();
}

std::string LegendItem::series_at(QPointF point) const {
  for (const Entry& entry : entries_) {
    if (isVisible() && entry.kind == Kind::series && entry.box.contains(mapFromScene(point)))
      return entry.name;
  }
  return {};
}

std::vector<std::string> LegendItem::series_names() const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    if (entry.kind == Kind::series) names.push_back(entry.name);
  }
  return names;
}

std::vector<std::string> LegendItem::all_names() const {
  std::vector<std::string> names(entries_.size());
  std::ranges::transform(entries_, names.begin(), &Entry::name);
  return names;
}

void LegendItem::paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) {
  painter->setFont(scaled_font(1));
  for (const Entry& entry : entries_) {
    const double opacity = entry.hidden ? 0.3 : 1;
    // A small patch needs more colour than a large area to look the same.
    painter->setOpacity(entry.kind == Kind::band ? opacity * 0.3 : opacity);
    paint_key(*painter, theme_, entry.color, entry.stroke,
              {entry.box.topLeft(), QSizeF(kKeyWidth, entry.box.height())});
    painter->setOpacity(opacity);
    painter->setPen(theme_.text);
    painter->drawText(entry.box.adjusted(kKeyWidth + 6, 0, 8, 0), Qt::AlignVCenter,
                      qt_text(entry.name));
  }
}

}  // namespace syncscope
