#include "core/report/ranking_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/analysis/sweep_shape.h"
#include "core/analysis/x_axis.h"
#include "core/model/words.h"
#include "core/report/ranking_sentence.h"

namespace syncscope {
namespace {

/// Whether it could have had a winner.
bool is_open(const ComparisonGroup& group) {
  return group.no_winner_reason == NoWinnerReason::none && group.contenders().size() > 1;
}

Cell verdict_on(const ComparisonGroup& group, const RankedCase& ranked) {
  if (!ranked.summary)
    return verdict_cell(name_of(ranked.point->status),
                        is_failure(ranked.point->status) ? Tone::bad : Tone::plain);
  if (ranked.point->launch == Launch::doubtful)
    return verdict_cell("launch in doubt", Tone::doubtful);
  if (!ranked.contends()) return verdict_cell(reason_against(ranked), Tone::bad);
  if (group.winner() == &ranked) return verdict_cell("wins", Tone::good);
  const auto is_it = [&](const RankedCase* other) {
    return other && other->candidate == ranked.candidate;
  };
  if (!group.winner() && is_it(group.sustained_leader()))
    return verdict_cell("fastest sustained", Tone::doubtful);
  if (is_it(group.leader()))
    return verdict_cell(group.sustained_leader() ? "fastest in a burst" : "fastest on the GPU",
                        Tone::doubtful);
  if (!group.winner() && is_it(group.second_leader()))
    return verdict_cell("fastest " + second_heading(group), Tone::doubtful);
  return ranked.leads && is_open(group) ? "tied" : "";
}

Cell interval_cell(const std::optional<Ratio>& ratio) {
  if (!ratio || !ratio->low || !ratio->high) return {};
  const int decimals = *ratio->high < 0.1 ? 4 : *ratio->high < 10 ? 3 : *ratio->high < 100 ? 2 : 1;
  return {fmt::format("{:.{}f}–{:.{}f}", *ratio->low, decimals, *ratio->high, decimals),
          ratio->low};
}

std::map<Case, Duration> naive_readings(const Run& run, const Ranking& ranking,
                                        const ComparisonGroup& group) {
  std::map<Case, Duration> readings;
  for (const Point& point : run.points) {
    if (!point.summary || !ranking.workloads.contains(point.workload) ||
        !describe_timer(run, point.timer).apparent)
      continue;
    if (ranking.workload_of(point).problem_in(point.at) == group.problem)
      readings[point] = point.summary->median;
  }
  return readings;
}

RankingRow ranking_row(const Run& run, const Ranking& ranking, const ComparisonGroup& group,
                       const RankedCase& ranked, const std::map<Case, Duration>& naive) {
  const std::string label = ranking.label(ranked.candidate);
  if (!ranked.summary) {
    Cell status = verdict_on(group, ranked);
    status.detail = ranked.point->note;
    return {.label = label, .verdict = status};
  }
  const Rate rate = rate_at(*ranked.point, ranked.time(), ranking.workload_of(ranked.candidate),
                            run.start.device);
  const auto reading = naive.find(*ranked.point);
  const auto second =
      std::ranges::find(group.second_order, ranked.candidate, &RankedCase::candidate);
  return {
      label,
      duration_cell(ranked.time(), 4),
      quantity_cell(rate.quantity, rate.value),
      rate.value && rate.peak ? quantity_cell(Quantity::share, *rate.value / *rate.peak, 2)
                              : Cell(),
      ranked.speedup ? Cell(format_speedup(ranked.speedup->value), ranked.speedup->value) : Cell(),
      interval_cell(ranked.speedup),
      second != group.second_order.end() ? duration_cell(second->time()) : Cell(),
      reading != naive.end() ? duration_cell(reading->second, 2) : Cell(),
      verdict_on(group, ranked)};
}

/// Each reason once, with all that it covers.
void add_reasons(Table& table, const Ranking& ranking, const ComparisonGroup& group) {
  constexpr std::size_t kMostReasons = 6;
  std::vector<std::string> reasons;
  std::map<std::string, std::vector<std::string>> covered;
  for (const RankedCase& ranked : std::span(group.ranked_cases).subspan(group.count_timed())) {
    const std::string& reason = ranked.point->note;
    if (!covered.contains(reason)) reasons.push_back(reason);
    covered[reason].push_back(replaced_everywhere(ranking.label(ranked.candidate), ", ", " "));
  }
  for (const std::string& reason : std::span(reasons).first(std::min(reasons.size(), kMostReasons)))
    table.notes.push_back(fmt::format("{}: {}.", format_list(covered[reason]), reason));
  if (reasons.size() > kMostReasons)
    table.notes.push_back(fmt::format("The notes of the points give {}.",
                                      format_plural(reasons.size() - kMostReasons, "more reason")));
}

std::string method_note(const Ranking& ranking, const ComparisonGroup& group) {
  const RankedCase& first = group.ranked_cases.front();
  if (!first.summary) return {};
  const RankedCase* const baseline = group.find(ranking.baseline);
  const auto retimed = std::ranges::find_if(group.ranked_cases, &RankedCase::interleaved);
  std::string note = group.no_winner_reason == NoWinnerReason::unlike_timers
                         ? "No single timer measured all the candidates."
                         : fmt::format("Measured with the {} timer.", first.point->timer);
  note +=
      fmt::format(fmt::runtime(baseline && baseline->summary
                                   ? " Speed-ups are measured against {}."
                                   : " There are no speed-ups against {}, which has no time here."),
                  ranking.label(ranking.baseline));
  if (retimed != group.ranked_cases.end()) {
    note += fmt::format(" The closest {} were timed again in {} interleaved rounds.",
                        std::ranges::count_if(group.ranked_cases, &RankedCase::interleaved),
                        retimed->interleaved->rounds.size());
  } else if (close_candidates(group, group.ranked_cases).size() > 1 && !group.winner()) {
    note +=
        " The closest were not timed in interleaved rounds, so a drift in speed could explain "
        "their order.";
  }
  return note;
}

void add_caveats(Table& table, const Ranking& ranking, const ComparisonGroup& group) {
  std::set<std::string> present;
  for (const RankedCase& ranked : group.ranked_cases) present.insert(ranked.candidate.workload);
  std::vector<std::string> guessed;
  std::vector<std::string> absent;
  for (const auto& [name, workload] : ranking.workloads) {
    if (!present.contains(name)) absent.push_back(name);
    if (workload.launch != Launch::given) guessed.push_back(workload.title);
  }
  if (!guessed.empty())
    table.notes.push_back("The launch configuration was guessed for " + format_list(guessed) + ".");
  if (!absent.empty()) table.notes.push_back("Not measured here: " + format_list(absent) + ".");
}

Cell cell_of_ranked_case(const RankedCase* ranked) {
  if (!ranked) return {};
  return ranked->summary ? duration_cell(ranked->time()) : name_of(ranked->point->status);
}

std::string instead_of_winner(const ComparisonGroup& group) {
  if (group.leader() || group.second_leader()) return "depends";
  return is_open(group) ? "tied" : "";
}

/// A row for each comparison group, with the times of the featured group's first few and the
/// winner. No rows for a lone group.
Table group_table(const Run& run, const Ranking& ranking, std::size_t most_rows) {
  constexpr std::size_t kMostShown = 9;
  constexpr std::size_t kWidestNames = 56;
  const std::size_t count = ranking.groups.size();
  if (count < 2 || ranking.featured().count_timed() == 0) return {};
  const std::span<const RankedCase> all = ranking.featured().ranked_cases;
  const bool is_by_size = ranking.featured().problem.size() == 1;
  const auto shown = all.first(std::min(all.size(), is_by_size ? kMostShown : kMostShown - 3));
  std::size_t width = 0;
  for (const RankedCase& ranked : shown)
    width += std::max<std::size_t>(ranking.label(ranked.candidate).size(), 8) + 2;
  const bool has_names = width <= kWidestNames && shown.size() == all.size();
  const auto name_of_candidate = [&](const Case& candidate) {
    const RankedCase* const ranked = ranking.featured().find(candidate);
    return has_names || !ranked ? ranking.label(candidate)
                                : fmt::format("#{}", ranked - all.data() + 1);
  };
  XAxis problem{{}, false};
  for (const std::string& axis : varied_axes(run)) {
    if (ranking.featured().problem.contains(axis)) problem.axes.push_back(axis);
  }
  problem.is_numeric = problem.axes == std::vector<std::string>{kSizeAxis};
  const WorkloadInfo& workload = ranking.workload_of(all.front().candidate);
  Table table{.title = has_names ? "True times" : "True times, by rank",
              .header = {problem.is_numeric ? "size" : problem.title(workload)}};
  for (const RankedCase& ranked : shown)
    table.header.push_back(name_of_candidate(ranked.candidate));
  table.header.emplace_back("winner");
  const std::size_t rows = std::min(count, most_rows);
  for (std::size_t i = 0; i < rows; ++i) {
    const ComparisonGroup& group = ranking.groups[i * (count - 1) / (rows - 1)];
    auto& row = table.rows.emplace_back(
        1, Cell(problem.label(workload, group.problem), static_cast<double>(i)));
    for (const RankedCase& column : shown) {
      row.push_back(cell_of_ranked_case(group.find(column.candidate)));
    }
    row.emplace_back(group.winner() ? name_of_candidate(group.winner()->candidate)
                                    : instead_of_winner(group));
  }
  drop_empty_columns(table);
  table.rows_left_out = count - rows;
  table.title = join({table.title, run.launch_caveat()}, " · ");
  return table;
}

}  // namespace

std::string second_heading(const ComparisonGroup& group) {
  return group.second_order.empty() || group.second_order.front().point->timer == "loop"
             ? "in a loop"
             : "on the GPU";
}

std::vector<RankingRow> ranking_rows(const Run& run, const Ranking& ranking,
                                     const ComparisonGroup& group) {
  const std::map<Case, Duration> naive = naive_readings(run, ranking, group);
  std::vector<RankingRow> rows;
  rows.reserve(group.ranked_cases.size());
  for (const RankedCase& ranked : group.ranked_cases)
    rows.push_back(ranking_row(run, ranking, group, ranked, naive));
  return rows;
}

Table ranking_table(const Run& run, const Ranking& ranking, const ComparisonGroup& group) {
  Table table{.title = join({"Ranking", describe_problem(run, ranking, group)}, " at "),
              .header = {"workload", "true time", "rate", "of peak", "speed-up", "95% interval",
                         second_heading(group), "naive", "verdict"}};
  for (const RankingRow& row : ranking_rows(run, ranking, group))
    table.rows.push_back({row.label, row.time, row.rate, row.of_peak, row.speedup, row.interval,
                          row.second, row.naive, row.verdict});
  drop_empty_columns(table);
  if (std::string note = method_note(ranking, group); !note.empty())
    table.notes.push_back(std::move(note));
  add_caveats(table, ranking, group);
  add_reasons(table, ranking, group);
  return table;
}

void shorten_ranking(Table& table, const Ranking& ranking) {
  constexpr std::size_t kMostFastest = 20;
  constexpr std::size_t kMostUntimed = 6;
  const ComparisonGroup& group = ranking.featured();
  const std::size_t timed = group.count_timed();
  std::vector<std::vector<Cell>> kept;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    if (i < kMostFastest || group.ranked_cases[i].candidate == ranking.baseline ||
        (i >= timed && i < timed + kMostUntimed))
      kept.push_back(std::move(table.rows[i]));
  }
  table.rows_left_out = table.rows.size() - kept.size();
  table.rows = std::move(kept);
}

std::vector<Table> ranking_tables(const Run& run, const Ranking& ranking, std::size_t most_rows) {
  if (ranking.empty()) return {};
  std::vector<Table> tables{ranking_table(run, ranking, ranking.featured()),
                            group_table(run, ranking, most_rows)};
  if (tables.back().rows.empty()) tables.pop_back();
  return tables;
}

}  // namespace syncscope
