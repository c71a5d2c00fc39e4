#include "core/analysis/user_code/user_code_findings.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>

#include "core/analysis/call_time.h"
#include "core/analysis/user_code/check_summary.h"
#include "core/findings/launch_kinds.h"
#include "core/findings/make_finding.h"
#include "core/findings/user_call_kinds.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

/// Of the last comparison group that has several of its block sizes, the fastest first.
std::vector<RankedCase> ranked_block_sizes(const Ranking& ranking, const WorkloadInfo& workload) {
  const auto is_block = [&](const RankedCase& ranked) {
    return ranked.candidate.workload == workload.name && ranked.summary &&
           ranked.candidate.at.size() == 1 && ranked.candidate.at.contains(kBlockAxis);
  };
  std::vector<RankedCase> blocks;
  for (const ComparisonGroup& group : ranking.groups) {
    if (std::ranges::count_if(group.ranked_cases, is_block) < 2 ||
        group.no_winner_reason == NoWinnerReason::doubtful_launch)
      continue;
    blocks.clear();
    std::ranges::copy_if(group.ranked_cases, std::back_inserter(blocks), is_block);
  }
  return blocks;
}

std::optional<Finding> fastest_block_size(const Ranking& ranking, const WorkloadInfo& workload) {
  const std::vector<RankedCase> blocks = ranked_block_sizes(ranking, workload);
  if (blocks.empty()) return std::nullopt;
  const auto threads_of = [](const RankedCase& ranked) {
    return shown_as(static_cast<double>(size_in(ranked.candidate.at, kBlockAxis)),
                    ranked.candidate.at.at(kBlockAxis).text());
  };
  const RankedCase& best = blocks.front();
  std::vector<std::string> as_fast;
  for (const RankedCase& other : std::span(blocks).subspan(1)) {
    if (!beats(best, other)) as_fast.push_back(threads_of(other).text);
  }
  return make_finding(kFastestBlockSize, "workload"_is(workload.title), "best"_is(threads_of(best)),
                      "case"_is(format_case(workload, workload.shape_in(best.point->at))),
                      "time"_is(best.time()), "worst"_is(threads_of(blocks.back())),
                      "worst_time"_is(blocks.back().time()), "as_fast"_is(format_list(as_fast)));
}

std::optional<Finding> host_bound_calls(const Run& run, const WorkloadInfo& workload) {
  std::vector<CallTime> bound = call_times(run, workload.name);
  std::erase_if(bound, [](const CallTime& time) { return time.limit != Bottleneck::host; });
  if (bound.empty()) return std::nullopt;
  const CallTime& last = bound.back();
  Finding finding = make_finding(kCallableHostBound, "workload"_is(workload.title),
                                 "case"_is(format_case(workload, last.truth->at)),
                                 "host_time"_is(last.host->summary.value_or(Summary{}).median),
                                 "gpu_time"_is(last.truth->summary.value_or(Summary{}).median),
                                 "others"_is(only_if(bound.size() > 1, bound.size() - 1)));
  finding.seen_in = *last.truth;
  return finding;
}

}  // namespace

void add_user_code_findings(const Run& run, const Ranking& ranking,
                            std::vector<Finding>& findings) {
  for (const WorkloadInfo& workload : run.start.workloads) {
    const KernelChoice* const choice = choice_of(run, workload);
    if (!choice) continue;
    const auto add = [&](std::optional<Finding> finding) {
      if (finding) findings.emplace_back(*std::move(finding)).subject = workload.title;
    };
    add_trial_findings(run, workload, is_python(*choice), findings);
    add(is_python(*choice) ? host_bound_calls(run, workload)
                           : fastest_block_size(ranking, workload));
    add_check_findings(run, workload, findings);
  }
}

}  // namespace syncscope
