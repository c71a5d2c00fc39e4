#include "ui/panels/point_explanation.h"

#include <algorithm>

#include "core/model/kernel_names.h"
#include "core/report/explanation_report.h"
#include "core/report/headline.h"
#include "core/report/load_report.h"
#include "ui/text.h"

namespace syncscope {
namespace {

/// The ranking's baseline for the same problem, or for that one itself the fastest of the others.
ExplainedBaseline explained_candidate(const Run& run, const Ranking& ranking, const Case& one) {
  const auto is_it = [&](const RankedCase& ranked) {
    return ranked.point && static_cast<const Case&>(*ranked.point) == one;
  };
  ExplainedBaseline found;
  for (const ComparisonGroup& group : ranking.groups) {
    if (group.no_winner_reason == NoWinnerReason::unlike_work ||
        std::ranges::none_of(group.ranked_cases, is_it))
      continue;
    for (const RankedCase& other : group.ranked_cases) {
      const Explanation* const its =
          other.point && !is_it(other) ? run.explanation_of(*other.point) : nullptr;
      if (its && (!found.explanation || other.candidate == ranking.baseline))
        found = {its, abridged(ranking.label(other.candidate))};
    }
  }
  return found;
}

}  // namespace

PointExplanation::PointExplanation(Workbench& workbench, PointRevisits& revisits)
    : workbench_(workbench), revisits_(revisits) {}

ExplainedBaseline PointExplanation::baseline_for(const HeldRun& held, const Case& one,
                                                 const JudgedSave* save,
                                                 const Ranking& ranking) const {
  const HeldRun* const pinned = workbench_.runs().baseline(held.task());
  if (pinned && pinned != &held && pinned->run.explanation_of(one))
    return {pinned->run.explanation_of(one)};
  if (save && save->before && save->before->run.explanation_of(one))
    return {save->before->run.explanation_of(one), save->before_name};
  return explained_candidate(held.run, ranking, one);
}

void PointExplanation::show_point(const HeldRun& held, const Point* point, const JudgedSave* save,
                                  Report& report) {
  const Run& run = held.run;
  const Explanation* const why = point ? run.explanation_of(*point) : nullptr;
  if (!why) return show_offer(held, point);
  const ExplainedBaseline baseline = baseline_for(held, *point, save, report.analysed->ranking);
  show_explanation(held, *why, baseline.explanation, baseline.name);
  report.headline = join({explanation_headline(run, *why), slowdown_sentence(run, *point)}, " ");
  report.title =
      join({format_case(run.workload(point->workload), point->at), caveat_of(point->launch),
            made_up_sentence(run).empty() ? "" : "made-up inputs", report.title},
           " · ");
  report.summary.clear();
  report.key_figures.clear();
  report.leaders = {};
}

void PointExplanation::show_offer(const HeldRun& held, const Point* point) {
  if (workbench_.is_live(held)) return show_placeholder("Measuring…");
  if (!point || !point->summary)
    return show_placeholder("Select a point that has a time, to explain it.");
  if (!held.run.start.device.is_gpu)
    return show_placeholder("Only work that ran on a GPU can be explained.");
  if (!revisits_.can_revisit(held))
    return show_placeholder(
        "This point came from a file or from another machine. Run it again to explain it.");
  const std::string error = revisits_.error(Task::explanation, held, *point);
  show_placeholder(revisits_.is_awaited(Task::explanation, held, *point) ? "Explaining…"
                   : error.empty() ? "Find out what limits this point, and on which source line."
                                   : qt_text("This point could not be explained: " + error),
                   "Explain this point", !workbench_.is_running());
}

}  // namespace syncscope
