// A user's program, with the synchronisation that it lacks and the one that it does not need.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/report/jobs/jobs.h"
#include "core/report/source_marks.h"

namespace syncscope {
namespace {

std::size_t count_races(const Run& run, Severity severity) {
  return static_cast<std::size_t>(std::ranges::count_if(
      run.findings, [&](const Finding& one) { return is_race(one) && one.severity == severity; }));
}

std::size_t count_waits(const AuditReport& report, WaitVerdict verdict) {
  return static_cast<std::size_t>(std::ranges::count(report.waits, verdict, &SyncCost::verdict));
}

std::string plain_count(std::size_t count) { return format_number(static_cast<double>(count), 12); }

std::string coverage_sentence(const AuditReport& report) {
  std::vector<std::string> parts;
  for (const RaceCoverage& row : report.coverage) {
    if (row.count == 0) continue;
    parts.push_back(fmt::format("{} of {} {}", plain_count(row.count - row.unchecked),
                                plain_count(row.count), row.subject));
  }
  return fmt::format(
      "Coverage: {} checked in full. Not checked: timers, races inside a kernel, and order across "
      "host threads or processes.",
      parts.empty() ? "nothing" : join(parts, ", "));
}

/// A race's own observation is too long for one, and follows it anyway.
std::string headline_of_finding(const Finding& finding) {
  if (!is_race(finding)) return finding.observation;
  const Occurrence where = finding.occurrence.value_or(Occurrence{});
  return fmt::format(
      "{}: {} does not wait for {}.", finding.title, where.location.text,
      where.other_location == where.location ? "its own earlier work" : where.other_location.text);
}

std::string races_headline(const Run& run, const Finding* featured) {
  if (!run.audit) return "The program could not be audited.";
  std::string seen = featured ? headline_of_finding(*featured) : "";
  if (!run.early_end().empty())
    return join({fmt::format("The audit is incomplete ({}).", run.early_end()), seen}, " ");
  if (featured) return seen;
  if (std::ranges::all_of(run.audit->coverage,
                          [](const RaceCoverage& row) { return row.count == 0; }))
    return "No race was looked for, because no kernel and no copy to or from the host was seen.";
  const std::size_t suspected = count_races(run, Severity::note);
  const std::size_t needless = count_waits(*run.audit, WaitVerdict::needless);
  return join(
      {suspected == 0 ? "No race was found in what was checked."
                      : fmt::format("No race was proved, and {} {} suspected.", suspected,
                                    suspected == 1 ? "is" : "are"),
       needless == 0 ? ""
                     : fmt::format("{} of {} {} not needed in this run.", needless,
                                   format_plural(run.audit->waits.size(), "synchronisation"),
                                   needless == 1 ? "was" : "were")},
      " ");
}

std::vector<KeyFigure> race_key_figures(const Run& run, const AuditReport& report) {
  const std::size_t races = count_races(run, Severity::warning);
  std::vector<KeyFigure> figures{
      {"Races", plain_count(races), "found", races > 0 ? Tone::bad : Tone::plain}};
  if (const std::size_t suspected = count_races(run, Severity::note); suspected > 0)
    figures.push_back(
        {"Suspected", plain_count(suspected), suspected == 1 ? "race" : "races", Tone::doubtful});
  for (const WaitVerdict verdict :
       {WaitVerdict::needless, WaitVerdict::needed, WaitVerdict::unknown}) {
    if (const std::size_t count = count_waits(report, verdict); count > 0)
      figures.push_back(
          {capitalised(name_of(verdict)), plain_count(count), count == 1 ? "wait" : "waits"});
  }
  return figures;
}

void write_races_head(const AnalysedRun& analysed, Report& report) {
  const Run& run = analysed.run;
  const auto first = std::ranges::find_if(run.findings, &Finding::is_problem);
  report.featured_finding = first != run.findings.end() ? &*first : nullptr;
  report.headline =
      analysed.is_live ? "The program is running…" : races_headline(run, report.featured_finding);
  report.when_no_charts = "An audit of races has no charts.";
  if (!analysed.is_live) report.when_no_findings = report.headline;
  if (!run.audit) return;
  report.cautions.push_back(coverage_sentence(*run.audit));
  report.summary =
      fmt::format("The audit found {}, and judged {}. The program {}.",
                  format_plural(count_races(run, Severity::warning), "race"),
                  format_plural(run.audit->waits.size(), "synchronisation"), run.audit->ending);
  report.key_figures = race_key_figures(run, *run.audit);
}

std::vector<Table> races_section(const AnalysedRun& analysed, Detail detail) {
  Table table{.title = "Races",
              .header = {"later access", "kind", "earlier access", "count", "buffer"}};
  for (const Finding& finding : analysed.run.findings) {
    if (!is_race(finding)) continue;
    const Occurrence where = finding.occurrence.value_or(Occurrence{});
    const bool is_suspicion = finding.severity == Severity::note;
    table.rows.push_back({where.location.text,
                          verdict_cell(finding.id + (is_suspicion ? ", suspected" : ""),
                                       is_suspicion ? Tone::doubtful : Tone::bad),
                          where.other_location.text, quantity_cell(Quantity::plain, where.count),
                          finding.fact("buffer") ? finding.fact("buffer")->text : ""});
    table.locations.push_back(where.location);
  }
  // A brief report has just said all this in its findings.
  return detail == Detail::brief ? std::vector<Table>() : unless_empty(std::move(table));
}

std::vector<Table> verdicts_section(const AnalysedRun& analysed, Detail detail) {
  if (!analysed.run.audit) return {};
  Table table{
      .title = "Synchronisations",
      .header = {"source location", "at", "call", "count", "costs at most", "verdict", "why"}};
  for (const SyncCost& wait : analysed.run.audit->waits) {
    const WaitVerdict verdict = wait.verdict.value_or(WaitVerdict::unknown);
    table.rows.push_back(
        {wait.location.text, format_coordinates(wait.at), wait.call,
         quantity_cell(Quantity::plain, wait.count), duration_cell(wait.cost),
         verdict_cell(name_of(verdict),
                      verdict == WaitVerdict::needless ? Tone::doubtful : Tone::plain),
         detail == Detail::full ? wait.reason : ""});
    table.locations.push_back(wait.location);
  }
  table = first_rows(std::move(table), detail);
  // A terminal has no room for them in the rows.
  for (std::size_t row = 0; detail == Detail::brief && row < table.rows.size(); ++row) {
    const SyncCost& wait = analysed.run.audit->waits[row];
    if (wait.verdict != WaitVerdict::needless)
      add_note(table, wait.location.text + ": " + wait.reason);
  }
  table.notes.emplace_back(
      "These costs were measured under the audit, which slows each CUDA call and waits for the "
      "first launches of each kernel. A profile measures them better.");
  drop_empty_columns(table);
  return unless_empty(std::move(table));
}

std::vector<Table> coverage_section(const AnalysedRun& analysed, Detail detail) {
  if (!analysed.run.audit) return {};
  Table table{.title = "What was checked", .header = {"what", "count", "not fully checked", "why"}};
  for (const RaceCoverage& row : analysed.run.audit->coverage) {
    if (row.count == 0) continue;
    table.rows.push_back({row.subject, quantity_cell(Quantity::plain, row.count, 12),
                          quantity_cell(Quantity::plain, row.unchecked, 12),
                          row.unchecked > 0 && detail == Detail::full ? row.why : ""});
    if (row.unchecked > 0 && detail == Detail::brief)
      add_note(table, fmt::format("Some {} were not: {}.", row.subject, row.why));
  }
  for (const std::string& note : analysed.run.audit->notes) add_note(table, note);
  drop_empty_columns(table);
  return {table};
}

Exported exported_races(const Run& run) {
  if (!run.audit) return {};
  return {.exit_status = run.audit->exit_status,
          .counts = {{"races", count_races(run, Severity::warning)},
                     {"races_suspected", count_races(run, Severity::note)}},
          .profiled = &*run.audit};
}

constexpr std::array kRaceSections{SectionKind{kRacesSection, "Races", races_section},
                                   SectionKind{kSyncsSection, "Synchronisations", verdicts_section},
                                   SectionKind{kCoverageSection, "Coverage", coverage_section},
                                   kDeviceTables};

}  // namespace

constinit const JobReport kRacesReport{
    write_races_head, kRaceSections,
    [](const AnalysedRun&, const ChartChoice&, const std::vector<Overlay>&) { return ChartSet{}; },
    exported_races};

}  // namespace syncscope
