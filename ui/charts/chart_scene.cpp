#include "ui/charts/chart_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "ui/charts/chart_item.h"
#include "ui/charts/end_names.h"
#include "ui/charts/legend_item.h"
#include "ui/charts/tiles.h"
#include "ui/text.h"

namespace syncscope {
namespace {

const Axis& axis_of(const Chart& chart, Direction direction) {
  return direction == Direction::x ? chart.x : chart.y;
}

/// Axes with the same key move together. Bars stand alone, since their rows differ.
std::string link_key(const Chart& chart, Direction direction) {
  const Axis& axis = axis_of(chart, direction);
  return fmt::format("{}|{}|{}|{}|{}", static_cast<int>(direction), axis.title,
                     name_of(axis.quantity), axis.log,
                     chart.has_rows() || !axis.names.empty() ? chart.id : "");
}

Chart without(Chart chart, const std::set<std::string>& hidden) {
  const auto is_hidden = [&](const std::string& name) { return hidden.contains(name); };
  std::erase_if(chart.series, [&](const Series& series) { return is_hidden(series.name); });
  std::erase_if(chart.bands,
                [&](const Band& band) { return std::ranges::any_of(band.series, is_hidden); });
  return chart;
}

/// The count of columns that gives the charts the best shape.
int columns_for(int items, QSizeF room, QSizeF least) {
  int best = 1;
  double best_score = 0;
  for (int columns = 1; columns <= items; ++columns) {
    const double width = room.width() / columns;
    if (columns > 1 && width < least.width()) break;
    const double score = std::min(width / 1.6, room.height() / std::ceil(1.0 * items / columns));
    if (score > best_score) std::tie(best, best_score) = std::pair(columns, score);
  }
  return best;
}

struct Cells {
  QSizeF size;
  int columns = 1;
  int rows = 1;
};

double height_for_rows(const Chart& chart, double em) {
  const std::size_t rows = Plot{chart}.rows().size() + (chart.marks.empty() ? 0 : 1);
  return (6 + 1.25 * static_cast<double>(rows)) * em + room_for_heat_key(chart);
}

Cells cells_for(const std::vector<Chart>& charts, QSizeF room) {
  const double em = scaled_font(1).pixelSize();
  const auto items = static_cast<int>(charts.size());
  QSizeF least(26 * em, (items > 2 ? 19 : 11) * em);
  for (const Chart& chart : charts) {
    for (const Bar& bar : chart.bars) {
      const double name = QFontMetricsF(scaled_font(0.92)).horizontalAdvance(qt_text(bar.row));
      // A longer name is cut in its middle.
      least.setWidth(std::max(least.width(), std::min(name, 16 * em) + 18 * em));
    }
    if (chart.has_rows()) least.setHeight(std::max(least.height(), height_for_rows(chart, em)));
  }
  const int columns = columns_for(items, room, least);
  const int rows = std::max(1, (items + columns - 1) / columns);
  return {{std::floor(room.width() / columns),
           std::floor(std::max(room.height() / rows, least.height()))},
          columns,
          rows};
}

}  // namespace

ChartScene::ChartScene(const Theme& theme, QObject* parent)
    : QGraphicsScene(parent), theme_(theme), legend_(new LegendItem(theme)) {
  setItemIndexMethod(NoIndex);
  addItem(legend_);
}

void ChartScene::set_charts(std::vector<Chart> charts) {
  charts_ = std::move(charts);
  hidden_as_drawn_.reset();
  while (items_.size() < charts_.size()) addItem(items_.emplace_back(new ChartItem(theme_)));
  for (; items_.size() > charts_.size(); items_.pop_back()) delete items_.back();
}

std::map<std::string, Range> ChartScene::shown_ranges() const {
  std::map<std::string, std::tuple<Axis, Direction, std::optional<Range>>> extents;
  for (const ChartItem* item : items_) {
    for (const Direction direction : {Direction::x, Direction::y}) {
      const Chart& chart = item->plot().chart;
      auto& [axis, along, all] = extents[link_key(chart, direction)];
      along = direction;
      axis = axis_of(chart, direction);
      if (const auto own = item->extent(direction)) {
        all = all ? Range{std::min(all->low, own->low), std::max(all->high, own->high)} : *own;
      }
    }
  }
  std::map<std::string, Range> ranges = framing_.zoom;
  for (const auto& [key, extent] : extents) ranges.try_emplace(key, std::apply(padded, extent));
  return ranges;
}

void ChartScene::lay_out(QSizeF size) {
  if (hidden_as_drawn_ != framing_.hidden) {
    hidden_as_drawn_ = framing_.hidden;
    legend_->set_entries(charts_, framing_.hidden);
    for (std::size_t i = 0; i < items_.size(); ++i)
      items_[i]->set_chart(without(charts_[i], framing_.hidden));
  }
  legend_->setPos(0, 2);
  const auto items = static_cast<int>(items_.size());
  double top = 4;
  Cells cells = cells_for(charts_, {size.width(), size.height() - top - 2});
  // Names at the curves' ends stand for the legend, unless it is needed to bring a series back.
  const bool needs_legend =
      !framing_.hidden.empty() || std::ranges::any_of(charts_, [&](const Chart& chart) {
        return chart.tiles.empty() && room_for_end_names(chart, cells.size) == 0;
      });
  legend_->setVisible(needs_legend);
  if (const double height = legend_->wrap(size.width()); needs_legend) top += height;
  cells = cells_for(charts_, {size.width(), size.height() - top - 2});
  const auto [cell, columns, rows] = cells;
  const std::map<std::string, Range> ranges = shown_ranges();
  for (int i = 0; i < items; ++i) {
    ChartItem& item = *items_[static_cast<std::size_t>(i)];
    const int row = i / columns;
    item.place({QPointF(i % columns * cell.width(), top + row * cell.height()), cell},
               ranges.at(link_key(item.plot().chart, Direction::x)),
               ranges.at(link_key(item.plot().chart, Direction::y)));
  }
  setSceneRect(0, 0, size.width(), std::max(size.height(), top + rows * cell.height()));
}

QRectF ChartScene::box(std::size_t item) const { return items_.at(item)->geometry(); }

const Plot& ChartScene::plot(std::size_t item) const { return items_.at(item)->plot(); }

void ChartScene::highlight(const std::optional<Pick>& pick) {
  for (ChartItem* item : items_)
    item->highlight(pick && pick->chart == item->plot().chart.id ? pick : std::nullopt);
}

void ChartScene::zoom(std::size_t item, Direction direction, Range range) {
  const Chart& chart = charts_.at(item);
  if (direction == Direction::x || !chart.has_rows())
    framing_.zoom[link_key(chart, direction)] = range;
}

}  // namespace syncscope
