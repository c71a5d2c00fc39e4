#include "ui/charts/readout.h"

#include <fmt/format.h>

#include <QLineF>
#include <algorithm>
#include <cmath>

#include "core/model/format.h"

namespace syncscope {

std::optional<Hit> nearest_vertex(const Plot& plot, QPointF pixel) {
  constexpr double kReach = 24;
  const auto value_at = [&](double offset) {
    return value_of(plot.figure.x, plot.to_position(pixel + QPointF(offset, 0)).x());
  };
  std::optional<Hit> nearest;
  double least = kReach;
  for (const Series& series : plot.figure.series) {
    const double last = value_at(kReach);
    for (auto vertex = std::ranges::lower_bound(series.vertices, value_at(-kReach), {}, &Vertex::x);
         vertex != series.vertices.end() && vertex->x <= last; ++vertex) {
      const auto position = plot.position_of(*vertex);
      const double distance = position ? QLineF(plot.to_pixel(*position), pixel).length() : kReach;
      if (distance >= least) continue;
      least = distance;
      nearest = Hit{&series, *vertex};
    }
  }
  return nearest;
}

std::optional<Vertex> vertex_at(const Figure& figure, const std::string& series, double x) {
  const auto found = std::ranges::find(figure.series, series, &Series::name);
  if (found == figure.series.end()) return std::nullopt;
  const auto vertex = std::ranges::lower_bound(found->vertices, x, {}, &Vertex::x);
  return vertex != found->vertices.end() && vertex->x == x ? std::optional(*vertex) : std::nullopt;
}

std::string readout(const Plot& plot, QPointF pixel) {
  const Figure& figure = plot.figure;
  for (const Bar& bar : figure.bars) {
    if (plot.bar_box(bar).adjusted(-2, 0, 2, 0).contains(pixel)) {
      return fmt::format("{}\n{}: {}", bar.row, bar.name,
                         format_quantity(figure.x.quantity, bar.to - bar.from, 4));
    }
  }
  const std::vector<std::string> rows = plot.rows();
  for (const Tile& tile : figure.tiles) {
    if (plot.tile_box(tile, rows).contains(pixel)) return tile.detail;
  }
  const auto hit = nearest_vertex(plot, pixel);
  if (!hit) return {};
  std::string text = fmt::format("{}: {}", figure.x.title, label_of(figure.x, hit->vertex.x));
  for (const Series& series : figure.series) {
    const auto vertex =
        &series == hit->series ? hit->vertex : vertex_at(figure, series.name, hit->vertex.x);
    if (vertex)
      text +=
          fmt::format("\n{}: {}", series.name, format_quantity(figure.y.quantity, vertex->y, 4));
  }
  return text;
}

}  // namespace syncscope
