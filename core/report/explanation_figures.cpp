#include "core/report/explanation_figures.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/analysis/diagnosis.h"
#include "core/findings/limiter_kinds.h"
#include "core/model/words.h"
#include "core/report/shown_units.h"

namespace syncscope {
namespace {

/// One number of an explanation.
struct Measured {
  std::string name;
  Cell value;
  std::string meaning;
  std::string_view shows;  ///< The id of the limiter that it is evidence for.
};
using Measurements = std::vector<Measured>;

Table side_by_side(std::string title, Measurements (*measure)(const Explanation&),
                   const Explanation& explanation, const ExplainedBaseline& baseline) {
  const Measurements theirs =
      baseline.explanation ? measure(*baseline.explanation) : Measurements();
  Table table{.header = {std::move(title), theirs.empty() ? "" : "Current"}};
  if (!theirs.empty()) table.header.push_back(baseline.name);
  const std::vector<Limiter> limiters = diagnose(explanation).limiters;
  for (const Measured& ours : measure(explanation)) {
    std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{ours.name, ours.value});
    row[0].detail = ours.meaning;
    if (std::ranges::count(limiters, ours.shows, &Limiter::id) > 0) row[1].tone = Tone::doubtful;
    const auto same = std::ranges::find(theirs, ours.name, &Measured::name);
    if (!theirs.empty()) row.push_back(same != theirs.end() ? same->value : Cell());
  }
  return table;
}

double largest_in(const std::vector<Cell>& row) {
  return std::max(row[1].number.value_or(0), row.back().number.value_or(0));
}

Measurements measure_units(const Explanation& explanation) {
  if (explanation.counters.empty()) return {};
  const KernelUse use = use_of(explanation);
  Measurements all;
  for (const ShownUnit& unit : kShownUnits)
    all.push_back({unit.name, percent_cell(use.*unit.share), unit.meaning});
  all.push_back({"Occupancy", percent_cell(use.occupancy),
                 "Its active warps, as a share of those that an SM can hold.", kLowOccupancy.id});
  return all;
}

Measurements measure_stalls(const Explanation& explanation) {
  constexpr std::string_view kBefore = "smsp__average_warps_issue_stalled_";
  const auto latency = explanation.counters.find(name_of(Counter::warp_latency));
  if (latency == explanation.counters.end() || latency->second <= 0) return {};
  Measurements all;
  for (const auto& [counter, cycles] : explanation.counters) {
    if (!counter.starts_with(kBefore)) continue;
    const std::string reason =
        counter.substr(kBefore.size(), counter.rfind("_per_issue") - kBefore.size());
    std::string name = capitalised(replaced_everywhere(reason, "_", " "));
    for (const auto& [plain, spelt] : {std::pair{"Mio ", "MIO "}, {"Lg ", "LG "}, {"Gmma", "GMMA"}})
      name = replaced_everywhere(name, plain, spelt);
    all.push_back({name, percent_cell(std::clamp(cycles / latency->second, 0.0, 1.0)),
                   "Warps wait for " + waited_for(reason) + "."});
  }
  return all;
}

void add_counted_evidence(Measurements& all, const Explanation& explanation) {
  const KernelUse use = use_of(explanation);
  const auto add = [&](const char* name, Cell cell, std::string_view shows = {}) {
    all.push_back({name, std::move(cell), {}, shows});
  };
  const auto count = [](std::optional<double> value) {
    constexpr std::array kPrefixes{std::pair{1e12, " T"}, std::pair{1e9, " G"},
                                   std::pair{1e6, " M"}};
    for (const auto& [unit, prefix] : kPrefixes) {
      if (value >= unit) return Cell(format_number(value.value_or(0) / unit) + prefix, value);
    }
    return quantity_cell(Quantity::plain, value);
  };
  add("DRAM traffic", quantity_cell(Quantity::bytes, use.dram_bytes), kMemoryBound.id);
  add("L2 traffic", quantity_cell(Quantity::bytes, use.l2_bytes));
  add("Copied by TMA", quantity_cell(Quantity::bytes, use.tma_bytes));
  add("FLOPs", use.flops ? count(use.flops) : "not counted", kComputeBound.id);
  add("L1 hit rate", percent_cell(use.l1_hits));
  add("L2 hit rate", percent_cell(use.l2_hits));
  if (use.sectors > 0)
    add("Bytes used per sector", percent_cell(use.used_bytes / 32 / use.sectors),
        kUncoalescedAccess.id);
  add("Bank conflicts", count(use.conflicts), kBankConflicts.id);
  add("Conflicted wavefronts", percent_cell(use.conflict_share), kBankConflicts.id);
  add(use.is_persistent ? "Persistent blocks" : "Blocks", count(use.blocks), kTooFewBlocks.id);
  add("Active threads per warp", count(use.active_threads), kWarpDivergence.id);
  add("Atomic sectors", count(use.atomic_sectors), kAtomicContention.id);
  add("Local memory sectors", count(use.local_sectors), kLocalMemoryTraffic.id);
  add("FP64 pipe utilisation", percent_cell(use.fp64), kFp64Use.id);
  add("Tensor core utilisation", percent_cell(use.tensor));
  add(use.uses_wgmma ? "Tensor cores, by wgmma" : "Tensor cores, by mma",
      quantity_cell(Quantity::flop_rate, per_second(use.tensor_flops, explanation.time)));
}

Measurements experiment_times(const ExperimentResults& probes) {
  Measurements all;
  const auto add = [&](const char* name, const std::optional<Duration>& time) {
    if (time) all.push_back({name, duration_cell(*time)});
  };
  add("With a hot cache", probes.hot);
  add(probes.uncached_by == CacheMode::rotate ? "With rotating buffers" : "With a cold cache",
      probes.uncached);
  add("On half of the SMs", probes.on_half);
  add("With half of the threads per SM", probes.half_full);
  return all;
}

Measurements measure_evidence(const Explanation& explanation) {
  if (explanation.time <= Duration{}) return {};
  Measurements all{{"Time", duration_cell(explanation.time)}};
  if (!explanation.counters.empty()) add_counted_evidence(all, explanation);
  if (const std::optional<ExperimentResults>& probes = explanation.probes) {
    std::ranges::move(experiment_times(*probes), std::back_inserter(all));
    all.insert(all.end(),
               {{"Blocks", quantity_cell(Quantity::plain, probes->blocks)},
                {"Waves, at least", quantity_cell(Quantity::plain, probes->waves)},
                {"Measured DRAM peak", quantity_cell(Quantity::bandwidth, probes->memory_ceiling)},
                {"Measured FP32 peak", quantity_cell(Quantity::flop_rate, probes->fp32_ceiling)}});
  }
  return all;
}

std::optional<Chart> units_along(const Run& run, const Explanation& explanation) {
  Chart chart{
      .id = "units-along",
      .title = "Along the sweep",
      .x = {capitalised(run.workload(explanation.workload).size_unit), Quantity::count, true},
      .y = {"Share of peak throughput", Quantity::share},
      .marks = {{.label = "peak", .y = 1}, {.y = 0}}};
  std::map<Size, KernelUse> uses;
  for (const Explanation& other : run.explanations) {
    if (other.workload == explanation.workload && other.size() > 0 && !other.counters.empty() &&
        format_parameters(other.at) == format_parameters(explanation.at))
      uses[other.size()] = use_of(other);
  }
  if (uses.size() < 2) return {};
  for (const ShownUnit& unit : kShownUnits) {
    Series& series = chart.series.emplace_back(Series{unit.name, unit.color});
    for (const auto& [size, use] : uses)
      series.vertices.push_back({static_cast<double>(size), use.*unit.share});
  }
  return chart;
}

}  // namespace

Table unit_table(const Explanation& explanation, const ExplainedBaseline& baseline) {
  Table table = side_by_side("Utilisation", measure_units, explanation, baseline);
  if (table.rows.empty()) return table;
  // Not the busiest: DRAM's traffic passes through L2, and loads also count as compute.
  constexpr std::array kRegimes{Regime::dram, Regime::l2, Regime::l1, Regime::compute};
  static_assert(kRegimes.size() == kShownUnits.size());
  const auto limit = std::ranges::find(kRegimes, diagnose(explanation).regime);
  if (limit != kRegimes.end())
    table.rows.begin()[limit - kRegimes.begin()][1].tone = Tone::doubtful;
  return table;
}

Table stall_table(const Explanation& explanation, const ExplainedBaseline& baseline) {
  constexpr std::size_t kMostStalls = 4;
  Table table = side_by_side("Warp stalls", measure_stalls, explanation, baseline);
  if (table.rows.empty()) return table;
  std::ranges::stable_sort(table.rows, std::greater{}, largest_in);
  table.rows.resize(std::min(table.rows.size(), kMostStalls));
  std::ranges::stable_sort(table.rows, std::greater{}, [](auto& row) { return row[1].number; });
  std::vector<Cell> rest{"All else"};
  rest[0].detail =
      "Warps issue, wait for the scheduler (not selected), or stall for other reasons.";
  for (std::size_t column = 1; column < table.header.size(); ++column) {
    double left = 1;
    for (const std::vector<Cell>& row : table.rows) left -= row[column].number.value_or(0);
    rest.push_back(percent_cell(std::max(left, 0.0)));
  }
  table.rows.push_back(std::move(rest));
  return table;
}

Table evidence_table(const Explanation& explanation, const ExplainedBaseline& baseline) {
  Table table = side_by_side("Measured", measure_evidence, explanation, baseline);
  if (table.rows.empty()) return table;
  std::erase_if(table.rows, [](const std::vector<Cell>& row) {
    return row[1].text.empty() || (row[1].number && largest_in(row) < 0.005);
  });
  if (table.rows.empty()) return table;
  // What limited the baseline shows whether a fix has worked.
  const Table theirs = baseline.explanation
                           ? side_by_side({}, measure_evidence, *baseline.explanation, {})
                           : Table();
  const auto shows_limit = [](const std::vector<Cell>& row) { return row[1].tone != Tone::plain; };
  std::stable_partition(
      table.rows.begin() + 1, table.rows.end(), [&](const std::vector<Cell>& row) {
        return shows_limit(row) ||
               std::ranges::any_of(theirs.rows, [&](const std::vector<Cell>& other) {
                 return other[0] == row[0] && shows_limit(other);
               });
      });
  return table;
}

std::vector<Chart> explanation_charts(const Run& run, const Explanation& explanation) {
  if (auto along = units_along(run, explanation)) return {*std::move(along)};
  Chart chart{.id = "experiments", .title = "Timing experiments", .x = {"Time", Quantity::time}};
  for (const Measured& one : experiment_times(explanation.probes.value_or(ExperimentResults{})))
    chart.bars.push_back({one.name, "", Color::blue, 0, one.value.number.value_or(0)});
  if (chart.bars.size() < 2) return {};
  return {std::move(chart)};
}

}  // namespace syncscope
