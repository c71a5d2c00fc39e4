#include "core/report/heat_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"
#include "core/report/heat_scale.h"
#include "core/report/ranking_sentence.h"

namespace syncscope {
namespace {

constexpr std::size_t kMostLines = 64;

struct Spot {
  const RankedCase* ranked = nullptr;
  const RankedCase* best = nullptr;  ///< Of those that it is set against.
  bool is_best_alone = false;
};

/// Numbers in order, and words as they came.
class TileLines {
 public:
  void add(const Value& value, std::string name) {
    if (values_.size() < kMostLines && names_.emplace(value, std::move(name)).second)
      values_.push_back(value);
  }
  std::vector<Value> in_order() const {
    std::vector<Value> values = values_;
    if (std::ranges::all_of(values, &Value::is_number)) std::ranges::sort(values, std::less{});
    return values;
  }
  const std::string& name(const Value& value) const { return names_.at(value); }

 private:
  std::vector<Value> values_;
  std::map<Value, std::string> names_;
};

std::string value_label(const RankedCase& ranked, Metric metric) {
  if (metric == Metric::speedup && ranked.speedup) return format_speedup(ranked.speedup->value);
  const std::optional<double> value = measure_of(metric, *ranked.point, ranked.time());
  return value ? format_quantity(axis_for(metric).quantity, *value)
               : format_duration(ranked.time());
}

/// With no metric it is labelled by its ratio to the best.
Tile tile_of(const Spot& spot, const std::string& where, std::optional<Metric> metric) {
  const RankedCase& ranked = *spot.ranked;
  if (!ranked.summary)
    return {.heat = -1,
            .label = metric ? name_of(ranked.point->status) : "–",
            .detail = where + ": " + ranked.point->note};
  const double ratio = spot.best->time() > Duration::zero() ? ranked.time() / spot.best->time() : 1;
  Tile tile{.heat = heat_of(ratio), .marked = &ranked == spot.best || !beats(*spot.best, ranked)};
  tile.is_tied = tile.marked && !spot.is_best_alone;
  const std::string verdict = !tile.marked ? "" : spot.is_best_alone ? "best" : "tied";
  // All of one length, so that they all fit their tiles or none does.
  const std::string behind =
      tile.marked ? verdict : fmt::format("{:.{}f}×", ratio, ratio < 9.95 ? 1 : 0);
  tile.label = metric ? value_label(ranked, *metric) : behind;
  tile.detail = fmt::format("{}: {} ({})", where, format_duration(ranked.time(), 4),
                            tile.marked ? verdict : format_ratio(ratio));
  return tile;
}

/// One workload's candidates in a comparison group, the fastest first.
std::vector<Spot> spots_in(const ComparisonGroup& group, const std::string& workload) {
  std::vector<Spot> spots;
  for (const RankedCase& ranked : group.ranked_cases) {
    if (ranked.candidate.workload == workload)
      spots.push_back({&ranked, spots.empty() ? &ranked : spots.front().best});
  }
  const auto is_as_fast = [](const Spot& spot) {
    return spot.ranked != spot.best && spot.ranked->summary && !beats(*spot.best, *spot.ranked);
  };
  const bool is_alone = std::ranges::none_of(spots, is_as_fast);
  for (Spot& spot : spots) spot.is_best_alone = is_alone;
  return spots;
}

bool differs_only_in(Coordinates a, Coordinates b, const std::vector<std::string>& axes) {
  for (const std::string& axis : axes) {
    a.erase(axis);
    b.erase(axis);
  }
  return a == b;
}

std::string hidden_axes(const Ranking& ranking, const WorkloadInfo& workload,
                        const std::string& rows, const XAxis& columns) {
  std::vector<std::string> others;
  for (const std::string& axis : ranking.axis_order) {
    if (workload.role_of(axis) == Role::tuning && axis != rows && !columns.has(axis))
      others.push_back(axis);
  }
  return others.empty() ? "" : ", each at its best " + format_list(others);
}

}  // namespace

std::optional<Chart> heat_map(const Run& run, const Ranking& ranking, const WorkloadInfo& workload,
                              const std::string& rows, const XAxis& columns, Metric metric) {
  const ComparisonGroup& featured = ranking.featured();
  const bool is_one_group = workload.role_of(columns.axes.front()) == Role::tuning;
  TileLines row_lines;
  TileLines column_lines;
  std::map<std::pair<Value, Value>, Spot> spots;
  const auto column_of = [&](const Coordinates& at) {
    return columns.is_numeric ? at.at(columns.axes.front()) : Value(columns.label(workload, at));
  };
  for (const ComparisonGroup& group : ranking.groups) {
    if (!differs_only_in(group.problem, featured.problem, columns.axes)) continue;
    std::vector<Spot> its = spots_in(group, workload.name);
    std::erase_if(its, [&](const Spot& spot) {
      return !spot.ranked->point->at.contains(rows) ||
             !spot.ranked->point->at.contains(columns.axes.front());
    });
    for (const Spot& spot : its)
      spots.try_emplace({spot.ranked->point->at.at(rows), column_of(spot.ranked->point->at)}, spot);
    std::ranges::sort(its, {}, [](const Spot& spot) { return spot.ranked->point; });
    for (const Spot& spot : its) {
      const Coordinates& at = spot.ranked->point->at;
      row_lines.add(at.at(rows), at.at(rows).text());
      column_lines.add(column_of(at), columns.label(workload, at));
    }
  }
  if (std::ranges::none_of(
          spots, [](const auto& entry) { return entry.second.ranked->summary.has_value(); }))
    return std::nullopt;
  const std::string problem = describe_problem(run, ranking, featured);
  Chart chart{
      .id = workload.name + " map",
      .title = is_one_group ? join({workload.title, problem}, " at ")
                            : fmt::format("{} · time against the best {}", workload.title, rows),
      .x = {columns.is_size() ? capitalised(columns.title(workload)) : columns.title(workload)},
      .y = {rows == kBlockAxis ? "Threads per block" : rows}};
  chart.y.title += hidden_axes(ranking, workload, rows, columns);
  chart.title = join({chart.title, run.launch_caveat(workload.name)}, " · ");
  const std::vector<Value> across = column_lines.in_order();
  for (const Value& column : across) chart.x.names.push_back(column_lines.name(column));
  for (const Value& row : row_lines.in_order()) {
    for (double x = 0; const Value& column : across) {
      ++x;
      const auto spot = spots.find({row, column});
      if (spot == spots.end()) continue;
      Tile& tile = chart.tiles.emplace_back(
          tile_of(spot->second, describe_location(run, workload, spot->second.ranked->point->at),
                  is_one_group ? std::optional(metric) : std::nullopt));
      tile.row = row_lines.name(row);
      tile.from = x - 1.5;
      tile.to = x - 0.5;
    }
  }
  return chart;
}

}  // namespace syncscope
