// Workloads timed over sizes and other axes, with their ranking and their explanations if any.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/analysis/naive_gap.h"
#include "core/analysis/sweep_shape.h"
#include "core/report/check_report.h"
#include "core/report/explanation_report.h"
#include "core/report/headline.h"
#include "core/report/jobs/jobs.h"
#include "core/report/load_report.h"
#include "core/report/ranking_sentence.h"
#include "core/report/ranking_tables.h"
#include "core/report/run_charts.h"
#include "core/report/tables.h"

namespace syncscope {
namespace {

void add_naive_figure(std::vector<KeyFigure>& figures, const CurveSet& set,
                      const CurvePoint& truth) {
  const CurvePoint* const naive = set.apparent() ? set.apparent()->at(truth.x) : nullptr;
  if (!naive || naive->time <= Duration::zero()) return;
  const double factor = truth.time / naive->time;
  figures.push_back(
      {"Naive timer", format_duration(naive->time),
       factor >= 1 ? format_ratio(factor) + " too short" : format_ratio(1 / factor) + " too long",
       factor > 2 ? Tone::doubtful : Tone::plain});
}

std::vector<KeyFigure> kernel_key_figures(const Run& run, const CurveSet& set,
                                          const CurvePoint& truth, bool shows_gap) {
  const Point& point = *truth.point;
  std::vector<KeyFigure> figures{
      {"True time", format_duration(truth.time, 4),
       point.launch != Launch::given ? caveat_of(point.launch) : "by the " + point.timer + " timer",
       point.launch == Launch::doubtful ? Tone::doubtful : Tone::plain}};
  if (shows_gap) add_naive_figure(figures, set, truth);
  if (point.launch == Launch::doubtful) return figures;
  if (const Rate rate = rate_at(point, truth.time, set.workload, run.start.device); rate.value) {
    figures.push_back({rate.quantity == Quantity::bandwidth ? "Bandwidth" : "Compute throughput",
                       format_quantity(rate.quantity, *rate.value),
                       rate.peak ? format_share(*rate.value / *rate.peak) + " of peak" : ""});
  }
  if (const auto sustained = slowdown_figure(run, point)) figures.push_back(*sustained);
  if (const SweepShape shape = shape_of(set, *set.truest(), run.start.device);
      shape.knee && shape.overhead)
    figures.push_back({"Launch overhead", format_duration(*shape.overhead),
                       "up to " + format_size(set.workload, *shape.knee)});
  return figures;
}

/// The few numbers behind the headline, where there are no leaders.
std::vector<KeyFigure> sweep_key_figures(const AnalysedRun& analysed, const Point* featured) {
  const auto& [run, ranking, sets, is_live] = analysed;
  for (const CurveSet& set : sets) {
    if (!set.truest()) continue;
    const std::vector<CurvePoint>& readings = set.truest()->readings;
    if (const auto found = std::ranges::find(readings, featured, &CurvePoint::point);
        found != readings.end())
      return kernel_key_figures(run, set, *found, is_about_timers(run, ranking));
  }
  return {};
}

/// The first few of the featured comparison group, and its baseline.
Table leaders_table(const Run& run, const Ranking& ranking) {
  constexpr std::size_t kLeaders = 3;
  if (ranking.empty() || ranking.featured().count_timed() < 2) return {};
  const ComparisonGroup& group = ranking.featured();
  const std::vector<RankingRow> all = ranking_rows(run, ranking, group);
  const auto worded = [](const char* before, const Cell& cell, const char* after) {
    return cell.text.empty() ? std::string() : before + cell.text + after;
  };
  Table leaders{.title = describe_problem(run, ranking, group)};
  for (std::size_t index = 0; index < group.count_timed(); ++index) {
    const bool is_baseline = group.ranked_cases[index].candidate == ranking.baseline;
    if (index >= kLeaders && !is_baseline) continue;
    const RankingRow& row = all[index];
    // Between different kinds of work, a speed-up here would read as a verdict.
    const std::string speedup = group.no_winner_reason == NoWinnerReason::unlike_work ? ""
                                : is_baseline ? format_speedup(1)
                                              : worded("", row.speedup, " as fast");
    leaders.rows.push_back({row.label.text, row.time.text, row.rate.text,
                            worded("", row.of_peak, " of peak"), speedup,
                            row.second.text.empty() ? worded("naive timer ", row.naive, "")
                                                    : row.second.text + " " + second_heading(group),
                            row.verdict});
  }
  drop_empty_columns(leaders);
  if (leaders.rows.size() < group.ranked_cases.size())
    leaders.notes.push_back(fmt::format("All {}", group.ranked_cases.size()));
  return leaders;
}

std::vector<Table> ranking_section(const AnalysedRun& analysed, Detail detail) {
  std::vector<Table> tables = ranking_tables(analysed.run, analysed.ranking,
                                             detail == Detail::brief ? kBriefRows : kMostCases);
  if (detail == Detail::brief && !tables.empty()) shorten_ranking(tables.front(), analysed.ranking);
  return tables;
}

std::vector<Table> checks_section(const AnalysedRun& analysed, Detail detail) {
  // Findings say the same, so a brief report has no need of it.
  return detail == Detail::full ? unless_empty(check_table(analysed.run)) : std::vector<Table>();
}

std::vector<Table> load_section(const AnalysedRun& analysed, Detail detail) {
  return unless_empty(first_rows(soak_table(analysed.run), detail));
}

std::vector<Table> launches_section(const AnalysedRun& analysed, Detail detail) {
  const Run& run = analysed.run;
  Table table{"What each function launched in its last case",
              {"function", "work", "launches", "grid", "block", "share"}};
  for (const WorkloadInfo& workload : run.start.workloads) {
    const auto seen =
        std::find_if(run.trial_results.rbegin(), run.trial_results.rend(),
                     [&](const TrialResult& one) { return one.workload == workload.name; });
    if (seen == run.trial_results.rend()) continue;
    Duration all{};
    for (const LaunchedWork& work : seen->launched) all += work.time;
    for (const LaunchedWork& work : seen->launched) {
      const double share = all > Duration{} ? work.time / all : 1;  // A lone launch has no time.
      table.rows.push_back({workload.title, work.name,
                            Cell(format_count(work.count), static_cast<double>(work.count)),
                            work.grid, work.block, Cell(format_share(share), share)});
    }
  }
  // A finding says all that there is to say of a single launch.
  if (table.rows.size() < 2) return {};
  return {first_rows(std::move(table), detail)};
}

ChartSet sweep_job_charts(const AnalysedRun& analysed, const ChartChoice& choice,
                          const std::vector<Overlay>& overlays) {
  ChartSet chart_set = run_charts(analysed.run, analysed.sets, analysed.ranking, choice, overlays);
  for (Chart& chart : soak_charts(analysed.run)) chart_set.charts.push_back(std::move(chart));
  return chart_set;
}

void keep_evenly_spaced(Table& table, std::size_t count) {
  const std::size_t all = table.rows.size();
  if (all <= count) return;
  for (std::size_t i = 1; i < count; ++i)
    std::swap(table.rows[i], table.rows[i * (all - 1) / (count - 1)]);
  table.rows.resize(count);
  table.rows_left_out = all - count;
}

std::string why_no_point_is_charted(const Run& run) {
  const auto noted =
      std::ranges::find_if(run.points, [](const Point& point) { return !point.note.empty(); });
  return noted == run.points.end()
             ? "The run ended before its first point was measured."
             : capitalised(noted->note.substr(0, noted->note.find('\n'))) + ".";
}

constexpr std::array kSweepSections{SectionKind{kRankingSection, "Ranking", ranking_section},
                                    SectionKind{kChecksSection, "Checks", checks_section},
                                    SectionKind{kLoadSection, "Sustained", load_section},
                                    kPointTables,
                                    kPeerTables,
                                    SectionKind{kLaunchesSection, "Launches", launches_section},
                                    kLimitTables,
                                    kDeviceTables};

}  // namespace

void write_sweep_head(const AnalysedRun& analysed, Report& report) {
  const auto& [run, ranking, sets, is_live] = analysed;
  const Lead lead = lead_of(run, sets, ranking);
  report.headline = lead.sentence;
  if (lead.point && (ranking.empty() || !ranking.featured().sustained_leader()))
    report.headline = join({report.headline, slowdown_sentence(run, *lead.point)}, " ");
  if (lead.point)
    report.headline = join({edit_sentence(run), report.headline, made_up_sentence(run)}, " ");
  for (std::string& caution : unchecked_cautions(run, ranking))
    report.cautions.push_back(std::move(caution));
  if (!is_live && run.early_end().empty() &&
      std::ranges::any_of(run.soaks, [](const Soak& soak) { return !soak.time; }))
    report.cautions.emplace_back("A soak failed, so these times may be only those of a burst.");
  report.featured_point = lead.point;
  if (report.headline.empty() && !run.timelines.empty())
    report.headline = "The run recorded " + format_plural(run.timelines.size(), "timeline") + ".";
  if (report.headline.empty()) report.headline = is_live ? "Measuring…" : "No point has a time.";
  report.leaders = leaders_table(run, ranking);
  if (report.leaders.rows.empty()) report.key_figures = sweep_key_figures(analysed, lead.point);
  if (!is_live) report.when_no_charts = why_no_point_is_charted(run);
}

std::vector<Table> points_section(const AnalysedRun& analysed, Detail detail) {
  constexpr std::size_t kMostBriefTables = 10;
  constexpr std::size_t kMostBriefRows = 40;
  constexpr std::size_t kMostLinesBesideRanking = 30;
  const std::vector<CurveSet>& sets = analysed.sets;
  const std::size_t shown =
      detail == Detail::full ? sets.size() : std::min(sets.size(), kMostBriefTables);
  std::vector<Table> tables;
  std::size_t lines = 0;
  std::size_t rows = 0;
  for (const CurveSet& set : std::span(sets).first(shown)) {
    const Table& table = tables.emplace_back(sweep_table(analysed.run, set));
    rows += table.rows.size();
    lines += table.rows.empty() ? 0 : table.rows.size() + table.notes.size() + 3;
  }
  if (detail == Detail::full) return tables;
  // A ranking has the true times already, and the reasons for those that are missing.
  if (!analysed.ranking.empty()) {
    std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
    if (lines > kMostLinesBesideRanking || shown < sets.size())
      return {Table{.rows_left_out = analysed.run.points.size()}};
  }
  if (rows > kMostBriefRows) {
    for (Table& table : tables) keep_evenly_spaced(table, kMostBriefRows / shown);
  }
  if (shown < sets.size())
    tables.push_back({.notes = {format_plural(sets.size() - shown, "more table") + " left out."},
                      .rows_left_out = sets.size() - shown});
  return tables;
}

std::vector<Table> peers_section(const AnalysedRun& analysed, Detail /*detail*/) {
  return unless_empty(peer_table(analysed.sets));
}

std::vector<Table> limits_section(const AnalysedRun& analysed, Detail detail) {
  std::vector<Table> tables = explanation_tables(analysed.run);
  // The cases are in the order of their sweep, and both of its ends matter.
  if (detail == Detail::brief && !tables.empty())
    keep_evenly_spaced(tables.front(), kBriefRows + 5);
  if (tables.size() > 1) tables.back() = first_rows(std::move(tables.back()), detail);
  return tables;
}

constinit const JobReport kSweepReport{write_sweep_head, kSweepSections, sweep_job_charts};

}  // namespace syncscope
