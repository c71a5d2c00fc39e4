#include "core/report/run_figures.h"

#include <algorithm>

#include "core/report/block_map.h"

namespace syncscope {
namespace {

/// The other run's set of the same workload. Two runs of one workload each belong together
/// whatever their names, since that is how a table or a renamed kernel is held against a run.
const CurveSet* counterpart_of(const CurveSet& set, bool alone,
                               const std::vector<CurveSet>& others) {
  const auto same = std::ranges::find_if(others, [&](const CurveSet& other) {
    return other.workload.name == set.workload.name && other.parameters == set.parameters;
  });
  if (same != others.end()) return &*same;
  return alone && others.size() == 1 ? &others.front() : nullptr;
}

std::vector<const CurveSet*> block_sets(const std::vector<CurveSet>& sets, const CurveSet& like) {
  std::vector<const CurveSet*> found;
  if (!like.parameters.contains("block")) return found;
  for (const CurveSet& set : sets) {
    if (set.workload.name == like.workload.name && set.parameters.contains("block"))
      found.push_back(&set);
  }
  return found;
}

}  // namespace

std::vector<Figure> run_figures(const Run& run, const std::vector<CurveSet>& sets, Metric metric,
                                const std::vector<Overlay>& overlays) {
  std::vector<std::vector<CurveSet>> others;
  others.reserve(overlays.size());
  for (const Overlay& overlay : overlays) others.push_back(curve_sets(*overlay.run));

  std::vector<Figure> figures;
  const auto add_chart = [&](const CurveSet& set) {
    Figure& figure = figures.emplace_back(sweep_figure(run, set, metric));
    for (std::size_t i = 0; i < overlays.size(); ++i) {
      const CurveSet* const other = counterpart_of(set, sets.size() == 1, others[i]);
      if (!other) continue;
      const bool differs =
          other->workload.title != set.workload.title && other->workload.title != overlays[i].name;
      overlay_curve(figure, set, *other, metric,
                    overlays[i].name + (differs ? ": " + other->workload.title : ""),
                    overlays[i].ink);
    }
  };
  for (const CurveSet& set : sets) {
    const std::vector<const CurveSet*> blocks = block_sets(sets, set);
    if (blocks.size() < 2) {
      // Pairs of GPUs have their table, and could be dozens of charts.
      if (!set.curves.empty() && !set.parameters.contains("from")) add_chart(set);
    } else if (auto map = blocks.front() == &set ? block_map(blocks) : std::nullopt) {
      add_chart(*map->best);
      figures.push_back(std::move(map->figure));
    }
  }
  return figures;
}

}  // namespace syncscope
