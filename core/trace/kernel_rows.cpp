#include "core/trace/kernel_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/device/loaded_kernel.h"
#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/statistics/statistics.h"

namespace syncscope::trace {
namespace {

constexpr std::size_t kMostRowsOfAKernel = 64;
constexpr std::size_t kMostKeptSamples = 1000;

using LaunchGroups = std::vector<const LaunchGroup*>;

/// "forward +1". An empty name counts only among the others.
std::string most_frequent(const std::map<std::string, std::size_t>& counts) {
  const auto most = std::ranges::max_element(
      counts, {}, [](const auto& entry) { return entry.first.empty() ? 0 : entry.second; });
  if (most == counts.end()) return {};
  return counts.size() == 1 ? most->first : fmt::format("{} +{}", most->first, counts.size() - 1);
}

bool has_same_grid(const std::optional<Shape>& a, const std::optional<Shape>& b) {
  return a && b ? a->grid == b->grid && a->block == b->block : !a && !b;
}

/// One grid can serve problems of any size, as cuBLAS's and grid-stride kernels' do.
bool does_same_work(const LaunchGroup& a, const LaunchGroup& b) {
  constexpr Duration kNoise{2};
  if (!has_same_grid(a.shape, b.shape)) return false;
  if (!a.shape) return true;
  if (!a.shapes.empty() && !b.shapes.empty() && a.shapes != b.shapes) return false;
  const double ratio = (a.mean() + kNoise) / (b.mean() + kNoise);
  return std::max(ratio, 1 / ratio) < 1.4;
}

Duration total_of(const LaunchGroups& groups) {
  Duration total{};
  for (const LaunchGroup* group : groups) total += group->total;
  return total;
}

/// The largest total first. Those that fit no row are together in the last.
std::vector<LaunchGroups> rows_of(const std::vector<LaunchGroup>& groups) {
  LaunchGroups sorted;
  for (const LaunchGroup& group : groups) sorted.push_back(&group);
  // Each row is known by its first group, so those with shapes come first.
  std::ranges::stable_sort(sorted, std::greater(), [](const LaunchGroup* one) {
    return std::pair(!one->shapes.empty(), one->total);
  });
  std::map<std::optional<Shape>, std::vector<LaunchGroups>> by_shape;
  for (const LaunchGroup* group : sorted) {
    std::vector<LaunchGroups>& alike =
        by_shape[group->shape ? std::optional(Shape{group->shape->grid, group->shape->block})
                              : std::nullopt];
    const auto row = std::ranges::find_if(
        alike, [&](const LaunchGroups& one) { return does_same_work(*one.front(), *group); });
    (row != alike.end() ? *row : alike.emplace_back()).push_back(group);
  }
  std::vector<LaunchGroups> rows;
  for (auto& [shape, alike] : by_shape) std::ranges::move(alike, std::back_inserter(rows));
  std::ranges::stable_sort(rows, std::greater(), [](const LaunchGroups& row) {
    return std::pair(row.front()->shape.has_value(), total_of(row));
  });
  for (; rows.size() > kMostRowsOfAKernel; rows.pop_back())
    std::ranges::copy(rows.back(), std::back_inserter(rows[kMostRowsOfAKernel - 1]));
  return rows;
}

KernelRows::NamedRow row_of(const LaunchGroups& groups) {
  KernelRows::NamedRow row{.shape = groups.front()->shape};
  KernelTotals& tally = row.tally;
  ThinnedSamples samples;
  std::map<Location, std::size_t> locations;
  std::map<std::string, std::size_t> ranges;
  std::map<std::string, std::size_t> operations;
  for (const LaunchGroup* group : groups) {
    if (row.shape && !does_same_work(*groups.front(), *group)) row.shape.reset();
    row.groups.push_back(group->number);
    tally.count += group->count;
    tally.total += group->total;
    tally.step_time += group->step_time;
    samples.merge(group->samples);
    if (!group->location.text.empty()) locations[group->location] += group->count;
    ranges[group->range] += group->count;
    if (!group->operation.empty())
      operations[join({group->operation, groups.front()->shapes}, " ")] += group->count;
  }
  row.times = samples.times();
  if (row.times.empty()) row.times.push_back(tally.total / static_cast<double>(tally.count));
  tally.median = median_of(row.times);
  tally.grid = tally.block = "other";
  if (!row.shape) return row;
  tally.grid = extents_text(row.shape->grid);
  tally.block = extents_text(row.shape->block);
  tally.registers = row.shape->registers;
  tally.shared_memory = Bytes{row.shape->shared_memory};
  tally.range = most_frequent(ranges);
  tally.operation = most_frequent(operations);
  if (locations.empty()) return row;
  tally.location = std::ranges::max_element(locations, {}, [](const auto& entry) {
                     return entry.second;
                   })->first;
  tally.other_locations = locations.size() - 1;
  return row;
}

void number_problems(std::span<KernelRows::NamedRow> rows) {
  for (KernelRows::NamedRow& row : rows) {
    std::size_t alike = 0;
    std::size_t longer = 0;
    for (const KernelRows::NamedRow& other : rows) {
      if (!has_same_grid(row.shape, other.shape)) continue;
      ++alike;
      longer +=
          std::pair(other.tally.median, &other) > std::pair(row.tally.median, &std::as_const(row))
              ? 1
              : 0;
    }
    if (alike > 1) row.tally.problem = longer + 1;
  }
}

}  // namespace

std::string extents_text(const std::array<std::uint32_t, 3>& extents) {
  return extents[0] == 0 ? "" : format_extents(extents, "x");
}

void KernelRows::add(const ProcessTrace& process) {
  std::map<std::pair<NameId, std::uint32_t>, LaunchGroup> groups;
  for (const Work& work : process.work) {
    if (work.kind != WorkKind::kernel || !work.has_ended()) continue;
    LaunchGroup& group = groups[{work.name, work.shape}];
    ++group.count;
    group.total += work.end - work.start;
    group.samples.add(work.end - work.start);
  }
  for (auto& [key, group] : groups) {
    group.shape = process.shapes[key.second];
    add(process.names[key.first], std::move(group));
  }
}

std::size_t KernelRows::add(const std::string& full_name, LaunchGroup group) {
  return kernels_[full_name].emplace_back(std::move(group)).number = groups_++;
}

std::vector<KernelRows::NamedRow> KernelRows::named_rows() const {
  std::vector<NamedRow> all;
  std::map<std::string, std::string> names;
  for (const auto& [whole, groups] : kernels_) names[whole] = telling_name(whole);
  names = distinct_kernel_names(std::move(names));
  for (const auto& [whole, groups] : kernels_) {
    const std::size_t first = all.size();
    for (const LaunchGroups& row : rows_of(groups)) {
      KernelTotals& tally = all.emplace_back(row_of(row)).tally;
      tally.name = names.at(whole);
      tally.full_name = whole;
    }
    number_problems(std::span(all).subspan(first));
  }
  std::ranges::stable_sort(all, std::greater(), [](const NamedRow& row) {
    return std::pair(row.tally.step_time, row.tally.total);
  });
  return all;
}

std::vector<KernelTotals> KernelRows::tallies() const {
  std::vector<KernelTotals> tallies;
  for (NamedRow& row : named_rows()) tallies.push_back(std::move(row.tally));
  return tallies;
}

Point KernelRows::NamedRow::point() const {
  Point point;
  point.workload = tally.full_name;
  point.at = tally.shape();
  point.timer = "cupti";
  point.note = join({"as it ran in the program", launch_locations(tally), tally.range}, "; ");
  const std::size_t kept = std::min(times.size(), kMostKeptSamples);
  for (std::size_t i = 0; i < kept; ++i) point.samples.push_back(times[i * times.size() / kept]);
  point.summary.emplace(summarize(times)).count = tally.count;
  return point;
}

}  // namespace syncscope::trace
