#include "core/report/audit_tables.h"

#include <map>
#include <set>
#include <tuple>

#include "core/report/jobs/jobs.h"
#include "core/report/timer_contents.h"

namespace syncscope {
namespace {

bool is_swept(const AuditReport& report) {
  return !std::ranges::all_of(report.timers, &Coordinates::empty, &AuditedTimer::at) ||
         !std::ranges::all_of(report.kernels, &Coordinates::empty, &KernelTotals::at);
}

Cell known_duration_cell(const std::optional<Duration>& time) {
  return time ? duration_cell(*time) : Cell("–");
}

int urgency_of(std::optional<Soundness> verdict) {
  return verdict == Soundness::wrong ? 0 : verdict == Soundness::doubtful ? 1 : verdict ? 2 : 3;
}

template <class Row>
std::vector<Row> worst_rows(std::vector<Row> rows, Detail detail) {
  if (detail == Detail::full || rows.size() <= kBriefRows) return rows;
  std::ranges::stable_sort(rows, {}, [](const Row& row) { return urgency_of(row.verdict); });
  rows.resize(kBriefRows);
  return rows;
}

/// In a sweep, those of one timer are together.
std::vector<AuditedTimer> timers_to_show(const AuditReport& report, Detail detail) {
  std::vector<AuditedTimer> timers = worst_rows(report.timers, detail);
  std::map<std::string, std::size_t> order;
  for (const AuditedTimer& timer : timers) order.emplace(timer.title(), order.size());
  if (is_swept(report))
    std::ranges::stable_sort(timers, {},
                             [&](const AuditedTimer& timer) { return order[timer.title()]; });
  return timers;
}

}  // namespace

std::vector<Table> audited_timer_tables(const AnalysedRun& analysed, Detail detail) {
  if (!analysed.run.audit) return {};
  const AuditReport& report = *analysed.run.audit;
  Table table{
      .title = "The program's timers",
      .header = {"source location", "timed with", "count", "measured", "true time", "verdict"}};
  const bool has_axes = is_swept(report);
  if (has_axes) table.header.insert(table.header.begin() + 1, "at");
  for (const AuditedTimer& timer : timers_to_show(report, detail)) {
    std::vector<Cell>& row = table.rows.emplace_back();
    row = {timer.title(),
           name_of(timer.means) + (timer.pairing == PairedBy::inference ? ", inferred" : ""),
           quantity_cell(Quantity::plain, timer.count),
           known_duration_cell(timer.read),
           known_duration_cell(timer.truth),
           verdict_cell(name_of(timer.verdict), tone_of(timer.verdict))};
    table.locations.push_back(timer.location);
    if (has_axes) row.insert(row.begin() + 1, format_coordinates(timer.at));
    if (timer.verdict <= Soundness::doubtful && !timer.note.empty())
      add_note(table, timer.title() + ": " + timer.note);
  }
  table.rows_left_out = report.timers.size() - table.rows.size();
  table.notes.insert(table.notes.end(), report.notes.begin(), report.notes.end());
  return {std::move(table)};
}

std::vector<Table> timer_contents_tables(const AnalysedRun& analysed, Detail detail) {
  const std::optional<AuditReport>& report = analysed.run.audit;
  if (!report || std::ranges::all_of(report->timers,
                                     [](const AuditedTimer& timer) { return timer.parts.empty(); }))
    return {};
  Table table{.title = "What each timer holds"};
  for (const AuditedTimer& timer : timers_to_show(*report, detail)) {
    Cell bar = contents_bar_cell(timer);
    bar.detail = describe_contents(timer, false);
    table.rows.push_back({join({timer.title(), format_coordinates(timer.at)}, " at "), bar,
                          describe_contents(timer, true)});
  }
  table.rows_left_out = report->timers.size() - table.rows.size();
  return {std::move(table)};
}

std::vector<Table> printed_time_tables(const AnalysedRun& analysed, Detail detail) {
  if (!analysed.run.audit) return {};
  const std::vector<PrintedTime>& all = analysed.run.audit->printed;
  Table table{.title = "The times that the program prints",
              .header = {"it prints", "at", "count", "true time", "timer", "of its measurements",
                         "verdict"}};
  for (const PrintedTime& time : worst_rows(all, detail)) {
    const std::string quote = in_quotes(time.typical.quote());
    table.rows.push_back(
        {quote, format_coordinates(time.at), quantity_cell(Quantity::plain, time.count, 9),
         known_duration_cell(time.typical.truth),
         time.is_matched() ? timer_title(time.location, time.name) : "–",
         time.is_matched() ? time.arithmetic : "–",
         time.verdict        ? verdict_cell(name_of(*time.verdict), tone_of(*time.verdict))
         : time.is_matched() ? Cell(time.note)
                             : verdict_cell("not matched", Tone::doubtful)});
    table.locations.push_back(time.location);
    if (!time.is_matched() && !time.note.empty()) add_note(table, quote + ": " + time.note);
  }
  table.rows_left_out = all.size() - table.rows.size();
  drop_empty_columns(table);
  return unless_empty(std::move(table));
}

std::string lines_with_times(const AuditReport& report) {
  std::map<Coordinates, std::size_t> runs;
  std::set<std::tuple<std::size_t, std::size_t, std::string>> lines;
  for (const PrintedTime& time : report.printed) {
    const std::size_t run = runs.try_emplace(time.at, runs.size()).first->second;
    for (const PrintedNumber& number : time.numbers)
      lines.emplace(run, number.line_number, number.line);
  }
  std::string text;
  for (const auto& [run, number, line] : lines) text += line + '\n';
  return text.empty() ? "" : "[Only the lines with times were kept.]\n" + text;
}

std::string describe_printed(const PrintedNumber& number) {
  return join({"prints \"" + number.quote() + '"',
               number.truth ? "the work takes " + format_duration(*number.truth) : ""},
              "; ");
}

}  // namespace syncscope
