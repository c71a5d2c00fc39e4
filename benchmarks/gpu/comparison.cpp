#include "core/analysis/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benchmarks/gpu/sections.h"
#include "core/io/plan_file.h"
#include "core/os/files.h"
#include "core/os/temporary_folder.h"

namespace syncscope {
namespace {

/// Of each workload. Sizes that its time grows in step with, so more of it is that much slower.
const std::map<std::string, std::vector<Size>> kPlantedAt{
    {"spin", {100, 1000, 10'000}}, {"vector-add", {64 * kMi}}, {"copy", {128 * kMi}}};

/// At default sampling, with that much more work at the planted sizes and under their usual names.
Run sweep_with(double factor) {
  const TemporaryFolder folder("benchmark");
  Plan plan{.workloads = {{"reduce", "1K:64M:x4"}, {"saxpy", "1K:64M:x4"}}};
  std::map<Case, Size> usual;
  for (const auto& [name, sizes] : kPlantedAt) {
    WorkloadChoice& choice = plan.workloads.emplace_back(WorkloadChoice{name});
    for (const Size size : sizes) {
      const auto longer = static_cast<Size>(std::round(static_cast<double>(size) * factor));
      choice.sizes = join({choice.sizes, std::to_string(longer)}, ",");
      usual[{name, at_size(longer)}] = size;
    }
  }
  write_file(folder.path() / "plan.json", format_plan(plan));
  Run run = cli_run({"run", folder.path() / "plan.json"});
  for (Point& point : run.points) {
    if (usual.contains(point)) point.at = at_size(usual.at(point));
  }
  return run;
}

}  // namespace

void score_comparison(Scorecard& card) {
  constexpr int kPairs = 20;
  int alarms = 0;
  std::size_t points = 0;
  std::ptrdiff_t same = 0;
  for (int pair = 0; pair < kPairs; ++pair) {
    const Run before = sweep_with(1);
    const Run after = sweep_with(1);
    const Comparison comparison = compare({&before, 1}, {&after, 1});
    alarms += comparison.has_regression() ? 1 : 0;
    points += comparison.changes.size();
    same += std::ranges::count(comparison.changes, Trend::same, &Change::trend);
    for (const Change& change : comparison.changes) {
      if (change.trend != Trend::slower && change.trend != Trend::failed) continue;
      card.note(
          fmt::format("False alarm: {} {} by {}", change.workload, format_coordinates(change.at),
                      change.timer),
          fmt::format("{} against {}", format_duration(change.candidate.value_or(Duration{}), 4),
                      format_duration(change.baseline.value_or(Duration{}), 4)));
    }
  }
  card.add("Twenty pairs of runs of unchanged kernels, compared",
           fmt::format("{} false alarms; {} of {} points the same", alarms, same, points), "none",
           alarms == 0);

  for (const double factor : {1.1, 1.5, 10.0}) {
    const Run before = sweep_with(1);
    const Run after = sweep_with(factor);
    int planted = 0;
    int found = 0;
    int others = 0;
    for (const Change& change : compare({&before, 1}, {&after, 1}).changes) {
      (kPlantedAt.contains(change.workload) ? found : others) +=
          change.trend == Trend::slower ? 1 : 0;
      planted += kPlantedAt.contains(change.workload) ? 1 : 0;
    }
    card.add(fmt::format("Planted regressions of {}×", factor),
             fmt::format("{} of {} found; {} other alarms", found, planted, others), "all",
             planted > 0 && found == planted && others == 0);
  }
}

}  // namespace syncscope
