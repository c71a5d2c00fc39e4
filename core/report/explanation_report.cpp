#include "core/report/explanation_report.h"

#include <algorithm>
#include <span>

#include "core/analysis/diagnosis.h"
#include "core/analysis/findings.h"
#include "core/model/kernel_names.h"
#include "core/model/words.h"
#include "core/report/quoted_lines.h"
#include "core/report/shown_units.h"

namespace syncscope {
namespace {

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

/// The code of the first few of a table's lines, where the run has kept it.
void quote_hottest_lines(Table& table, const Run& run, const Explanation& explanation) {
  constexpr std::size_t kMostQuotedLines = 4;
  for (const LineSamples& line : explanation.lines) {
    const NumberedLines kept = excerpted_lines(run.excerpts, line.file);
    const bool is_listed = std::ranges::any_of(
        table.rows, [&](const std::vector<Cell>& row) { return row[1].text == line.place(); });
    if (is_listed && kept.contains(line.line) && table.notes.size() < kMostQuotedLines)
      add_note(table, fmt::format("{}: {}", line.place(), trimmed(kept.at(line.line))));
  }
}

std::vector<Finding> findings_about(const Run& run, const Explanation& explanation) {
  return findings_of(explanation, abridged(run.workload(explanation.workload).title));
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
      quote_hottest_lines(lines, run, *one);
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

std::string explanation_headline(const Run& run, const Explanation& explanation) {
  const Finding main = findings_about(run, explanation).front();
  const std::vector<Limiter> limiters = diagnose(explanation).limiters;
  const Fact* const line =
      !limiters.empty() && limiters.front().excess ? main.fact("line") : nullptr;
  std::string verdict = join({main.title, line ? line->text : ""}, " at ") + ".";
  if (explanation.time <= Duration{}) return verdict;
  const std::string time = format_duration(explanation.time);
  const Fact* const best = main.fact("best_time");
  return best ? fmt::format("{} A fix could cut {} to {} at best.", verdict, time, best->text)
              : fmt::format("{} It takes {}.", verdict, time);
}

std::vector<std::string> explanation_answer(const Run& run, const Explanation& explanation) {
  const Diagnosis diagnosis = diagnose(explanation);
  std::vector<std::string> paragraphs;
  for (Finding& finding : findings_about(run, explanation)) {
    const bool is_main = paragraphs.empty();
    if (is_main && !diagnosis.limiters.empty()) {
      std::erase_if(finding.facts, [](const Fact& fact) { return fact.name == "best_time"; });
      finding.observation = fill_in(diagnosis.limiters.front().kind->observation, finding.facts);
    }
    paragraphs.push_back(
        join({is_main ? "" : finding.title + ".", finding.observation, finding.remedy}, " "));
  }
  if (explanation.probes)
    paragraphs.push_back(fmt::format("Hardware counters are not available: {}. {}",
                                     explanation.no_counters, diagnosis.caveat));
  if (!explanation.no_lines.empty())
    paragraphs.push_back("Source lines are not available: " + explanation.no_lines + ".");
  if (!explanation.no_instructions.empty())
    paragraphs.push_back("SASS is not available: " + explanation.no_instructions + ".");
  return paragraphs;
}

SourceNotes explanation_notes(const Explanation& explanation) {
  SourceNotes notes{.instructions = explanation.instructions};
  for (const LineSamples& line : explanation.lines) {
    if (line.line == 0 || line.share == 0) continue;
    const bool is_stalled = line.share >= 0.1 && !line.stalls.empty();
    notes.marks.push_back({line.file, line.line, Tone::plain,
                           is_stalled ? "Waits for " + main_stall(line) : "", line.share});
  }
  for (const Limiter& limiter : diagnose(explanation).limiters) {
    if (const LineSamples* const line = line_of(limiter, explanation); line && line->line > 0)
      notes.marks.push_back({line->file, line->line, Tone::bad, limiter.evidence});
  }
  return notes;
}

bool is_one_explained_case(const Run& run) {
  const auto is_first = [&](const Case& one) { return one == run.points.front(); };
  return std::ranges::all_of(run.points, is_first) &&
         std::ranges::any_of(run.explanations,
                             [](const Explanation& one) { return one.failure.empty(); });
}

bool is_explaining(const Run& run, const Finding& finding) {
  const Explanation* const explanation =
      finding.seen_in ? run.explanation_of(*finding.seen_in) : nullptr;
  return explanation &&
         std::ranges::count(diagnose(*explanation).limiters, finding.id, &Limiter::id) > 0;
}

}  // namespace syncscope
