#include "ui/charts/figure_scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "ui/charts/end_names.h"
#include "ui/charts/figure_chart.h"
#include "ui/charts/legend_item.h"
#include "ui/text.h"

namespace syncscope {
namespace {

const Axis& axis_of(const Figure& figure, Direction direction) {
  return direction == Direction::x ? figure.x : figure.y;
}

/// Axes with the same key move together. Bars stand alone, since their rows differ.
std::string link_key(const Figure& figure, Direction direction) {
  const Axis& axis = axis_of(figure, direction);
  return fmt::format("{}|{}|{}|{}|{}", static_cast<int>(direction), axis.title,
                     name_of(axis.quantity), axis.log,
                     figure.has_rows() || !axis.names.empty() ? figure.id : "");
}

Figure without(Figure figure, const std::set<std::string>& hidden) {
  const auto is_hidden = [&](const std::string& name) { return hidden.contains(name); };
  std::erase_if(figure.series, [&](const Series& series) { return is_hidden(series.name); });
  std::erase_if(figure.bands,
                [&](const Band& band) { return std::ranges::any_of(band.series, is_hidden); });
  return figure;
}

/// The count of columns that gives the charts the best shape.
int columns_for(int charts, QSizeF room, QSizeF least) {
  int best = 1;
  double best_score = 0;
  for (int columns = 1; columns <= charts; ++columns) {
    const double width = room.width() / columns;
    if (columns > 1 && width < least.width()) break;
    const double score = std::min(width / 1.6, room.height() / std::ceil(1.0 * charts / columns));
    if (score > best_score) std::tie(best, best_score) = std::pair(columns, score);
  }
  return best;
}

struct Cells {
  QSizeF size;
  int columns = 1;
  int rows = 1;
};

Cells cells_for(const std::vector<Figure>& figures, QSizeF room) {
  const double em = scaled_font(1).pixelSize();
  const auto charts = static_cast<int>(figures.size());
  QSizeF least(26 * em, (charts > 2 ? 19 : 11) * em);
  for (const Figure& figure : figures) {
    for (const Bar& bar : figure.bars) {
      const double name = QFontMetricsF(scaled_font(0.92)).horizontalAdvance(qt_text(bar.row));
      // A longer name is cut in its middle.
      least.setWidth(std::max(least.width(), std::min(name, 16 * em) + 18 * em));
    }
    if (figure.has_rows())
      least.setHeight(std::max(least.height(),
                               (6 + 1.25 * static_cast<double>(Plot{figure}.rows().size() +
                                                               (figure.marks.empty() ? 0 : 1))) *
                                   em));
  }
  const int columns = columns_for(charts, room, least);
  const int rows = std::max(1, (charts + columns - 1) / columns);
  return {{std::floor(room.width() / columns),
           std::floor(std::max(room.height() / rows, least.height()))},
          columns,
          rows};
}

}  // namespace

FigureScene::FigureScene(const Theme& theme, QObject* parent)
    : QGraphicsScene(parent), theme_(theme), legend_(new LegendItem(theme)) {
  setItemIndexMethod(NoIndex);
  addItem(legend_);
}

void FigureScene::set_figures(std::vector<Figure> figures) {
  figures_ = std::move(figures);
  hidden_as_drawn_.reset();
  while (charts_.size() < figures_.size()) addItem(charts_.emplace_back(new FigureChart(theme_)));
  for (; charts_.size() > figures_.size(); charts_.pop_back()) delete charts_.back();
}

std::map<std::string, Range> FigureScene::shown_ranges() const {
  std::map<std::string, std::tuple<Axis, Direction, std::optional<Range>>> extents;
  for (const FigureChart* chart : charts_) {
    for (const Direction direction : {Direction::x, Direction::y}) {
      const Figure& figure = chart->plot().figure;
      auto& [axis, along, all] = extents[link_key(figure, direction)];
      along = direction;
      axis = axis_of(figure, direction);
      if (const auto own = chart->extent(direction)) {
        all = all ? Range{std::min(all->low, own->low), std::max(all->high, own->high)} : *own;
      }
    }
  }
  std::map<std::string, Range> ranges = framing_.zoom;
  for (const auto& [key, extent] : extents) ranges.try_emplace(key, std::apply(padded, extent));
  return ranges;
}

void FigureScene::lay_out(QSizeF size) {
  if (hidden_as_drawn_ != framing_.hidden) {
    hidden_as_drawn_ = framing_.hidden;
    legend_->set_entries(figures_, framing_.hidden);
    for (std::size_t i = 0; i < charts_.size(); ++i)
      charts_[i]->set_figure(without(figures_[i], framing_.hidden));
  }
  legend_->setPos(0, 2);
  const auto charts = static_cast<int>(charts_.size());
  double top = 4;
  Cells cells = cells_for(figures_, {size.width(), size.height() - top - 2});
  // Names at the curves' ends stand for the legend, unless it is needed to bring a series back.
  const bool needs_legend =
      !framing_.hidden.empty() || std::ranges::any_of(figures_, [&](const Figure& figure) {
        return figure.tiles.empty() && room_for_end_names(figure, cells.size) == 0;
      });
  legend_->setVisible(needs_legend);
  if (const double height = legend_->wrap(size.width()); needs_legend) top += height;
  cells = cells_for(figures_, {size.width(), size.height() - top - 2});
  const auto [cell, columns, rows] = cells;
  const std::map<std::string, Range> ranges = shown_ranges();
  for (int i = 0; i < charts; ++i) {
    FigureChart& chart = *charts_[static_cast<std::size_t>(i)];
    const int row = i / columns;
    chart.place({QPointF(i % columns * cell.width(), top + row * cell.height()), cell},
                ranges.at(link_key(chart.plot().figure, Direction::x)),
                ranges.at(link_key(chart.plot().figure, Direction::y)));
  }
  setSceneRect(0, 0, size.width(), std::max(size.height(), top + rows * cell.height()));
}

QRectF FigureScene::box(std::size_t chart) const { return charts_.at(chart)->geometry(); }

const Plot& FigureScene::plot(std::size_t chart) const { return charts_.at(chart)->plot(); }

void FigureScene::highlight(const std::optional<Pick>& pick) {
  for (FigureChart* chart : charts_)
    chart->highlight(pick && pick->figure == chart->plot().figure.id ? pick : std::nullopt);
}

void FigureScene::zoom(std::size_t chart, Direction direction, Range range) {
  const Figure& figure = figures_.at(chart);
  if (direction == Direction::x || !figure.has_rows())
    framing_.zoom[link_key(figure, direction)] = range;
}

}  // namespace syncscope
