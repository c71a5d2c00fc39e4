#include "core/report/explanation_report.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/analysis/diagnosis.h"
#include "core/analysis/findings.h"
#include "core/model/kernel_names.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

struct ShownUnit {
  const char* name;
  double KernelUse::*share;
  Color color;
};

constexpr std::array kShownUnits{ShownUnit{"DRAM", &KernelUse::dram, Color::blue},
                                 ShownUnit{"L2", &KernelUse::l2, Color::sky},
                                 ShownUnit{"L1 and shared", &KernelUse::l1, Color::purple},
                                 ShownUnit{"Compute", &KernelUse::sm, Color::red}};

Cell percent_cell(double share) { return {fmt::format("{:.0f}%", 100 * share), share}; }

Cell slowing_cell(const std::optional<Duration>& time, const ExperimentResults& probes) {
  return time && probes.hot > Duration{}
             ? quantity_cell(Quantity::ratio, *time / probes.hot.value_or(*time))
             : Cell();
}

std::vector<Cell> limit_row(const Explanation& one, const ExplainedSeries& series) {
  const Diagnosis diagnosis = diagnose(one);
  std::vector<Cell> row{
      abridged(series.title), format_case(series.workload, series.workload.shape_in(one.at)),
      one.time > Duration{} ? duration_cell(one.time) : Cell(), name_of(diagnosis.regime),
      diagnosis.limiters.empty() ? "" : diagnosis.limiters.front().id};
  const KernelUse use = use_of(one);
  for (const ShownUnit& unit : kShownUnits)
    row.push_back(one.counters.empty() ? Cell() : percent_cell(use.*unit.share));
  row.push_back(one.counters.empty() ? Cell() : percent_cell(use.occupancy));
  const ExperimentResults probes = one.probes.value_or(ExperimentResults{});
  row.insert(
      row.end(),
      {slowing_cell(probes.uncached, probes), slowing_cell(probes.on_half, probes),
       slowing_cell(probes.half_full, probes), quantity_cell(Quantity::plain, probes.waves, 2)});
  return row;
}

std::string main_stall(const LineSamples& line) {
  const auto most =
      std::ranges::max_element(line.stalls, {}, [](const auto& entry) { return entry.second; });
  return most != line.stalls.end() ? waited_for(most->first) : "";
}

std::string place_of(const InstructionSamples& one) {
  return LineSamples{one.file, one.line}.place();
}

void add_hottest_lines(Table& table, const Explanation& explanation, const std::string& kernel) {
  constexpr std::size_t kTopLines = 3;
  for (const LineSamples& line :
       std::span(explanation.lines).first(std::min(explanation.lines.size(), kTopLines))) {
    if (line.share >= 0.005)
      table.rows.push_back({kernel, line.place(), percent_cell(line.share), main_stall(line)});
  }
}

void add_hottest_instructions(Table& table, std::vector<InstructionSamples> all,
                              const std::string& kernel) {
  constexpr std::size_t kTopInstructions = 3;
  // The operands of a wgmma fill several lines.
  const auto cut = [](const std::string& text) {
    constexpr std::size_t kLongestCode = 40;
    Cell cell = text.size() > kLongestCode ? text.substr(0, kLongestCode - 1) + "…" : text;
    cell.detail = text;
    return cell;
  };
  std::ranges::stable_sort(all, std::greater(), &InstructionSamples::share);
  for (const InstructionSamples& one :
       std::span(all).first(std::min(all.size(), kTopInstructions))) {
    if (one.share >= 0.005)
      table.rows.push_back({kernel, place_of(one), cut(one.sass),
                            cut(one.ptx.substr(0, one.ptx.find(" %"))), percent_cell(one.share),
                            replaced_everywhere(one.stall, "_", " ")});
  }
}

void add_note(Table& table, const std::string& note) {
  if (std::ranges::count(table.notes, note) == 0) table.notes.push_back(note);
}

void add_counted_evidence(Table& table, const Explanation& explanation) {
  const KernelUse use = use_of(explanation);
  const auto add = [&](const char* name, Cell cell) {
    if (!cell.text.empty()) table.rows.push_back({name, std::move(cell)});
  };
  add("Bytes to and from DRAM", quantity_cell(Quantity::bytes, use.dram_bytes));
  add("Bytes through L2", quantity_cell(Quantity::bytes, use.l2_bytes));
  if (use.tma_bytes > 0) add("Bytes copied by TMA", quantity_cell(Quantity::bytes, use.tma_bytes));
  add("FLOPs", use.flops ? quantity_cell(Quantity::plain, use.flops) : "not counted");
  add("L1 hit rate", percent_cell(use.l1_hits));
  add("L2 hit rate", percent_cell(use.l2_hits));
  if (use.sectors > 0)
    add("Bytes used per sector", percent_cell(use.used_bytes / 32 / use.sectors));
  add("Bank conflicts", quantity_cell(Quantity::plain, use.conflicts));
  add("Their share of wavefronts", use.conflicts > 0 ? percent_cell(use.conflict_share) : Cell());
  if (use.is_persistent) add("Persistent blocks", quantity_cell(Quantity::plain, use.blocks));
  add("Achieved occupancy", percent_cell(use.occupancy));
  add("Active threads per warp", quantity_cell(Quantity::plain, use.active_threads));
  add("Local memory sectors", quantity_cell(Quantity::plain, use.local_sectors));
  add("FP64 pipe utilisation", percent_cell(use.fp64));
  add("Tensor core utilisation", percent_cell(use.tensor));
  if (use.tensor_flops > 0)
    add(use.uses_wgmma ? "Tensor cores, by wgmma" : "Tensor cores, by mma",
        quantity_cell(Quantity::flop_rate, per_second(use.tensor_flops, explanation.time)));
  if (!use.stall.empty())
    table.rows.push_back({"Waiting for " + waited_for(use.stall), percent_cell(use.stall_share)});
}

void add_probed_evidence(Table& table, const ExperimentResults& probes) {
  const auto add = [&](const char* name, Quantity quantity, std::optional<double> value) {
    if (value) table.rows.push_back({name, quantity_cell(quantity, value)});
  };
  const auto add_time = [&](const char* name, const std::optional<Duration>& time) {
    if (time) add(name, Quantity::time, time->count());
  };
  add_time("With a hot cache", probes.hot);
  add_time(probes.uncached_by == CacheMode::rotate ? "With rotating buffers" : "With a cold cache",
           probes.uncached);
  add_time("On half of the SMs", probes.on_half);
  add_time("With half of the threads per SM", probes.half_full);
  add("Blocks", Quantity::plain, probes.blocks);
  add("Waves, at least", Quantity::plain, probes.waves);
  add("Measured DRAM peak", Quantity::bandwidth, probes.memory_ceiling);
  add("Measured FP32 peak", Quantity::flop_rate, probes.fp32_ceiling);
}

std::optional<Chart> units_along(const Run& run, const Explanation& explanation) {
  Chart chart{.id = "units-along",
              .title = "Along the sweep",
              .x = {run.workload(explanation.workload).size_unit, Quantity::count, true},
              .y = {"Share of peak throughput", Quantity::share}};
  std::map<Size, KernelUse> uses;
  for (const Explanation& other : run.explanations) {
    if (other.workload == explanation.workload && other.size() > 0 && !other.counters.empty() &&
        format_parameters(other.at) == format_parameters(explanation.at))
      uses[other.size()] = use_of(other);
  }
  if (uses.size() < 2) return {};
  chart.x.title = capitalised(chart.x.title);
  for (const ShownUnit& unit : kShownUnits) {
    Series& series = chart.series.emplace_back(Series{unit.name, unit.color});
    for (const auto& [size, use] : uses)
      series.vertices.push_back({static_cast<double>(size), use.*unit.share});
  }
  return chart;
}

}  // namespace

std::vector<Table> explanation_tables(const Run& run) {
  Table limits{.title = "What limits each case",
               .header = {"kernel", "at", "time", "limit", "finding"}};
  for (const ShownUnit& unit : kShownUnits) limits.header.emplace_back(unit.name);
  limits.header.insert(limits.header.end(),
                       {"occupancy", "uncached", "half the SMs", "half the threads", "waves"});
  Table lines{.title = "The source lines with the most samples",
              .header = {"kernel", "line", "samples", "its warps mostly wait for"}};
  Table instructions{.title = "The instructions with the most samples",
                     .header = {"kernel", "line", "SASS", "PTX", "samples", "stall"}};
  std::map<std::string, std::vector<std::string>> lineless;  // By reason.
  for (const ExplainedSeries& series : explained_series(run)) {
    for (const Explanation* one : series.cases) {
      if (one->failure.empty()) limits.rows.push_back(limit_row(*one, series));
      for (const std::string& why : one->probes.value_or(ExperimentResults{}).untried)
        add_note(limits, "Not tried. " + why + ".");
      if (!one->no_lines.empty()) lineless[one->no_lines].push_back(abridged(series.title));
      if (!one->no_instructions.empty())
        add_note(limits, "SASS is not available: " + one->no_instructions + ".");
      add_hottest_lines(lines, *one, abridged(series.title));
      add_hottest_instructions(instructions, one->instructions, abridged(series.title));
    }
  }
  for (const auto& [reason, kernels] : lineless)
    add_note(limits, fmt::format("Source lines are not available for {}: {}.", format_list(kernels),
                                 reason));
  drop_empty_columns(limits);
  drop_empty_columns(instructions);
  std::vector<Table> tables{std::move(limits), std::move(lines), std::move(instructions)};
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

Table instruction_table(const std::vector<InstructionSamples>& instructions) {
  Table table{.header = {"samples", "SASS", "stall", "PTX", "line", "offset"}};
  for (const InstructionSamples& one : instructions) {
    const bool is_sampled = one.share >= 0.0005;
    table.rows.push_back({is_sampled ? share_cell(one.share) : Cell(),
                          one.sass,
                          is_sampled ? replaced_everywhere(one.stall, "_", " ") : "",
                          one.ptx,
                          place_of(one),
                          {fmt::format("{:04x}", one.offset), static_cast<double>(one.offset)}});
    table.locations.push_back({place_of(one), one.file, one.line});
  }
  drop_empty_columns(table);
  return table;
}

Table evidence_table(const Explanation& explanation) {
  Table table{.header = {"measured", "value"}};
  if (!explanation.counters.empty()) add_counted_evidence(table, explanation);
  if (explanation.probes) add_probed_evidence(table, *explanation.probes);
  return table;
}

std::vector<Chart> explanation_charts(const Run& run, const Explanation& explanation) {
  if (explanation.counters.empty()) return {};
  if (auto along = units_along(run, explanation)) return {*std::move(along)};
  Chart chart{.id = "units", .x = {"Throughput, as a share of peak", Quantity::share}};
  const KernelUse use = use_of(explanation);
  for (const ShownUnit& unit : kShownUnits)
    chart.bars.push_back({unit.name, "", unit.color, 0, use.*unit.share});
  return {std::move(chart)};
}

SourceNotes explanation_notes(const Explanation& explanation) {
  SourceNotes notes{.instructions = explanation.instructions};
  for (const LineSamples& line : explanation.lines) {
    if (line.line == 0 || line.share == 0) continue;
    const bool is_hot = line.share >= 0.1;
    notes.marks.push_back({line.file, line.line, Tone::plain,
                           is_hot ? fmt::format("{} of the samples. Warps here mostly wait for {}.",
                                                format_share(line.share), main_stall(line))
                                  : "",
                           line.share});
  }
  for (const Limiter& limiter : diagnose(explanation).limiters) {
    if (const LineSamples* const line = line_of(limiter, explanation); line && line->line > 0)
      notes.marks.push_back(
          {line->file, line->line, Tone::bad, limiter.evidence + " " + limiter.remedy});
  }
  return notes;
}

bool is_explaining(const Run& run, const Finding& finding) {
  const Explanation* const explanation =
      finding.seen_in ? run.explanation_of(*finding.seen_in) : nullptr;
  return explanation &&
         std::ranges::count(diagnose(*explanation).limiters, finding.id, &Limiter::id) > 0;
}

}  // namespace syncscope
