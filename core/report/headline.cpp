#include "core/report/headline.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/diagnosis.h"
#include "core/analysis/findings.h"
#include "core/analysis/naive_gap.h"
#include "core/analysis/user_code/check_summary.h"
#include "core/analysis/user_code/user_code_findings.h"
#include "core/model/format.h"
#include "core/report/ranking_sentence.h"

namespace syncscope {
namespace {

/// The point that stands for a case's true time, or else one of that case. Null if there is none.
const Point* true_point_where(const std::vector<CurveSet>& sets, const auto& is_meant) {
  for (const CurveSet& set : sets) {
    const auto found = std::find_if(set.points.rbegin(), set.points.rend(),
                                    [&](const Point* point) { return is_meant(set, *point); });
    if (found == set.points.rend()) continue;
    const CurvePoint* const truth =
        set.truest() ? set.truest()->at(set.along->x_of((*found)->at)) : nullptr;
    return truth ? truth->point : *found;
  }
  return nullptr;
}

}  // namespace

Lead lead_with_time(const Run& run, const std::vector<CurveSet>& sets) {
  for (const auto curve_of : {&CurveSet::truest, &CurveSet::apparent}) {
    for (const CurveSet& set : sets) {
      const Curve* const curve = (set.*curve_of)();
      if (!curve) continue;
      const CurvePoint& last = curve->readings.back();
      const std::string where = describe_point(run, set, last, sets.size() > 1);
      const std::string time = format_duration(last.time);
      return {curve->timer.apparent
                  ? fmt::format("{} the host timer reads {}. Add the events timer to see the "
                                "true time.",
                                where, time)
                  : fmt::format("{} it takes {}.", where, time),
              last.point};
    }
  }
  return {};
}

Lead lead_of(const Run& run, const std::vector<CurveSet>& sets, const Ranking& ranking) {
  if (!ranking.empty() && ranking.featured().count_timed() > 1)
    return {ranking_sentence(run, ranking), ranking.featured().ranked_cases.front().point};
  if (is_about_timers(run, ranking)) {
    if (const auto gap = widest_gap(sets))
      return {gap_sentence(run, *gap, sets.size() > 1), gap->truth.point};
  } else if (const std::vector<ExplainedSeries> all = explained_series(run); !all.empty()) {
    const Explanation& explained = *all.front().featured;
    return {findings_of(explained, all.front().title).front().title + ".",
            true_point_where(sets, [&](const CurveSet&, const Case& one) {
              return one == static_cast<const Case&>(explained);
            })};
  }
  return lead_with_time(run, sets);
}

std::string edit_sentence(const Run& run) {
  std::vector<std::string> right;
  std::vector<std::string> wrong;
  for (const WorkloadInfo& workload : run.start.workloads) {
    const KernelChoice* const choice = choice_of(run, workload);
    if (!choice || choice->capture.empty()) continue;
    const auto has = [&](Status status) {
      return std::ranges::any_of(run.points, [&](const Point& point) {
        return point.workload == workload.name && point.status == status;
      });
    };
    const std::optional<CheckSummary> checks = summarize_checks(run, workload.name);
    const bool passes = checks && checks->list(StepResult::failed).empty();
    // Where only some configurations are wrong, the ranking says which.
    if (has(Status::wrong_result) && !has(Status::ok)) wrong.push_back(workload.title);
    if (!has(Status::wrong_result) && has(Status::ok) && passes) right.push_back(workload.title);
  }
  const auto about = [&](const std::vector<std::string>& titles, const char* verdict) {
    if (titles.empty()) return std::string();
    return fmt::format("The outputs of {} {} the captured ones.",
                       run.start.workloads.size() == 2 ? "the edit" : format_list(titles), verdict);
  };
  return join({about(wrong, "differ from"), about(right, "match")}, " ");
}

std::string made_up_sentence(const Run& run) {
  std::vector<std::string> titles;
  for (const WorkloadInfo& workload : run.start.workloads) {
    if (std::ranges::any_of(run.trial_results, [&](const TrialResult& seen) {
          return seen.workload == workload.name && !seen.made_up.empty();
        }))
      titles.push_back(workload.title);
  }
  if (titles.empty()) return {};
  return titles.size() == run.start.workloads.size()
             ? "The inputs are made up."
             : fmt::format("The inputs of {} are made up.", format_list(titles));
}

const Point* point_behind(const Finding& finding, const std::vector<CurveSet>& sets) {
  const Finding& first = finding.parts.empty() ? finding : finding.parts.front();
  return true_point_where(sets, [&](const CurveSet& set, const Case& one) {
    return first.seen_in ? one == *first.seen_in
                         : first.subject == set.title() || first.subject == set.workload.title;
  });
}

}  // namespace syncscope
