#include "core/report/check_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/analysis/user_code/check_summary.h"
#include "core/analysis/user_code/user_code_findings.h"

namespace syncscope {
namespace {

Cell error_cell(std::optional<double> error) {
  return error ? Cell(format_error(*error), error) : Cell();
}

/// Texts, each with the candidates that it holds for.
using Shared = std::map<std::string, std::vector<std::string>>;

void add_notes(Table& table, const Shared& lists, std::string_view label) {
  for (const auto& [list, titles] : lists) {
    if (list.empty()) continue;
    table.notes.push_back(titles.size() == table.rows.size()
                              ? fmt::format("{}: {}.", label, list)
                              : fmt::format("{} for {}: {}.", label, format_list(titles), list));
  }
}

/// Of the featured contenders that nothing is compared with.
std::vector<std::string> never_compared(const Run& run, const Ranking& ranking) {
  const std::vector<KernelChoice>& choices = run.start.plan.kernels;
  const auto has_reference = [](const KernelChoice& one) {
    return !one.reference.empty() || !one.capture.empty();
  };
  std::vector<std::string> titles;
  for (const RankedCase& ranked : ranking.featured().contenders()) {
    const WorkloadInfo& workload = ranking.workload_of(ranked.candidate);
    const KernelChoice* const choice = choice_of(run, workload);
    // Version 0.1 stored no checks, so there it is not known which one was the reference.
    const bool is_reference = run.checks.empty() ? std::ranges::any_of(choices, has_reference)
                                                 : std::ranges::count(run.checks, workload.title,
                                                                      &OutputCheck::reference) > 0;
    if (choice && !has_reference(*choice) && !is_reference &&
        std::ranges::count(titles, workload.title) == 0)
      titles.push_back(workload.title);
  }
  return titles;
}

}  // namespace

Table check_table(const Run& run) {
  Table table{"Checks",
              {"workload", "reference", "cases", "largest error", "tolerance", "against double",
               "reference against double", "failed"}};
  Shared unchecked;
  Shared passed;
  for (const WorkloadInfo& workload : run.start.workloads) {
    const std::optional<CheckSummary> summary = summarize_checks(run, workload.name);
    if (!summary) continue;
    const OutputCheck* const worst = summary->least_exact;
    const std::optional<ErrorsInDouble>& in_double = summary->in_double;
    table.rows.push_back({workload.title, summary->reference,
                          Cell(format_count(summary->cases), static_cast<double>(summary->cases)),
                          worst ? error_cell(worst->error) : "same distribution",
                          worst ? error_cell(worst->tolerance) : Cell(),
                          in_double ? error_cell(in_double->candidate) : Cell(),
                          in_double ? error_cell(in_double->reference) : Cell(),
                          summary->list(StepResult::failed)});
    unchecked[summary->list(StepResult::not_checked)].push_back(workload.title);
    passed[summary->list(StepResult::passed)].push_back(workload.title);
  }
  drop_empty_columns(table);
  add_notes(table, unchecked, "Not checked");
  add_notes(table, passed, "Passed");
  return table;
}

std::vector<std::string> unchecked_cautions(const Run& run, const Ranking& ranking) {
  std::vector<std::string> cautions;
  if (!ranking.empty() && ranking.featured().no_winner_reason == NoWinnerReason::none) {
    if (const auto titles = never_compared(run, ranking); !titles.empty())
      cautions.push_back(fmt::format("The outputs of {} were not checked against a reference.",
                                     format_list(titles)));
  }
  // Only what a verdict rests on. The table has the rest.
  Shared gaps;
  for (const WorkloadInfo& workload : run.start.workloads) {
    std::optional<CheckSummary> summary = summarize_checks(run, workload.name);
    if (!summary) continue;
    std::erase_if(summary->steps, [](const auto& step) { return step.first > Aspect::all_inputs; });
    gaps[summary->list(StepResult::not_checked)].push_back(workload.title);
  }
  for (const auto& [list, titles] : gaps) {
    if (!list.empty())
      cautions.push_back(fmt::format("Not checked for {}: {}.", format_list(titles), list));
  }
  return cautions;
}

}  // namespace syncscope
