#include "core/report/block_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/model/format.h"

namespace syncscope {
namespace {

/// A block that is this many times slower than the best gets the full colour.
constexpr double kHottestRatio = 3;

struct Fastest {
  const CurveSet* set = nullptr;
  Duration time{};
  double from = 0;
  double to = 0;
};

/// Each column reaches halfway to its neighbours, on a log axis.
std::map<Size, Fastest> fastest_by_size(std::span<const CurveSet* const> sets) {
  std::map<Size, Fastest> columns;
  for (const CurveSet* set : sets) {
    if (!set->truest()) continue;
    for (const Reading& reading : set->truest()->readings) {
      if (reading.size == 0 || reading.time <= Duration::zero()) continue;
      Fastest& column = columns[reading.size];
      if (!column.set || reading.time < column.time) column = {set, reading.time};
    }
  }
  for (auto column = columns.begin(); column != columns.end(); ++column) {
    const auto size = static_cast<double>(column->first);
    const auto next = std::next(column);
    Fastest& here = column->second;
    if (next != columns.end())
      next->second.from = here.to = std::sqrt(size * static_cast<double>(next->first));
    if (column == columns.begin())
      here.from = columns.size() > 1 ? size * size / here.to : size / 2;
    if (next == columns.end()) here.to = size * size / here.from;
  }
  return columns;
}

Tile block_tile(const CurveSet& set, const Point& point, const Fastest& column) {
  Tile tile{.row = format_number(set.parameters.at("block")), .from = column.from, .to = column.to};
  const std::string place =
      fmt::format("Block {}, {}: ", tile.row, format_size(set.workload, point.size));
  const Reading* const reading = set.truest() ? set.truest()->at(point.size) : nullptr;
  if (!reading) {
    tile.label = "–";
    tile.detail = place + "no time";
    return tile;
  }
  const double ratio = reading->time / column.time;
  tile.heat = std::clamp(std::log(std::max(ratio, 1.0)) / std::log(kHottestRatio), 0.0, 1.0);
  tile.marked = column.set == &set;
  // All of one length, so that they all fit their tiles or none does.
  tile.label = tile.marked ? "best" : fmt::format("{:.{}f}×", ratio, ratio < 9.95 ? 1 : 0);
  tile.detail = fmt::format("{}{} ({})", place, format_duration(reading->time, 4),
                            tile.marked ? "best" : format_ratio(ratio));
  return tile;
}

}  // namespace

std::optional<BlockMap> block_map(std::span<const CurveSet* const> sets) {
  const std::map<Size, Fastest> columns = fastest_by_size(sets);
  if (columns.empty()) return std::nullopt;
  const WorkloadInfo& workload = sets.front()->workload;
  Figure figure{.id = workload.name + " blocks",
                .title = workload.title + " · time against the best block",
                .x = {capitalised(workload.size_unit), workload.size_quantity, true},
                .y = {"Threads in a block"}};
  for (const CurveSet* set : sets) {
    std::map<Size, const Point*> measured;
    for (const Point* point : set->points) measured[point->size] = point;
    for (const auto& [size, point] : measured) {
      if (columns.contains(size))
        figure.tiles.push_back(block_tile(*set, *point, columns.at(size)));
    }
  }
  return BlockMap{std::move(figure), columns.rbegin()->second.set};
}

}  // namespace syncscope
