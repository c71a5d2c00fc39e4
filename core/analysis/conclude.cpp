#include "core/analysis/conclude.h"

#include <algorithm>
#include <iterator>

#include "core/analysis/findings.h"
#include "core/analysis/under_load.h"
#include "core/analysis/user_code/user_code_findings.h"

namespace syncscope {

std::vector<Finding> derived_findings(const Run& run) {
  std::vector<Finding> findings;
  add_explanation_findings(run, findings);
  if (run.job().concludes_from_points) {
    const std::vector<CurveSet> sets = curve_sets(run);
    const Ranking ranking = rank(run);
    add_timer_findings(run, sets, ranking, findings);
    add_transfer_findings(run, sets, findings);
    for (const CurveSet& set : sets) add_shape_findings(run, set, findings);
    add_point_findings(run, findings);
    add_user_code_findings(run, ranking, findings);
    add_load_findings(run, ranking, findings);
  }
  std::ranges::stable_sort(findings, std::greater{}, [](const Finding& finding) {
    return std::pair(finding.comes_first, finding.severity);
  });
  for (Finding& finding : findings) finding.is_derived = true;
  return merged(std::move(findings));
}

void conclude(Run& run) {
  std::vector<Finding> fresh = derived_findings(run);
  // Version 0.1 did not mark its derived findings, so they are known by their ids.
  std::erase_if(run.findings, [&](const Finding& finding) {
    return finding.is_derived || (finding.facts.empty() && !finding.verdict &&
                                  std::ranges::count(fresh, finding.id, &Finding::id) > 0);
  });
  std::ranges::move(fresh, std::back_inserter(run.findings));
}

void receive(Run& run, Record record) {
  const bool is_last = std::holds_alternative<RunFinished>(record);
  run.apply(std::move(record));
  if (is_last && run.finish.outcome != Outcome::completed) conclude(run);
}

}  // namespace syncscope
