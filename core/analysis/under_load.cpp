#include "core/analysis/under_load.h"

#include <algorithm>
#include <map>

#include "core/analysis/sweep_shape.h"
#include "core/findings/load_kinds.h"
#include "core/findings/make_finding.h"

namespace syncscope {
namespace {

Finding slowdown_finding(const Run& run, const Slowdown& slowdown) {
  const Soak& soak = *slowdown.soak;
  const WorkloadInfo workload = run.workload(soak.workload);
  const Rate rate = rate_at(*slowdown.burst, slowdown.sustained_time(), workload, run.start.device);
  const double clock = soak.sensors.sm_mhz.value_or(0);
  Finding finding = make_finding(
      kSustainedSlower, "workload"_is(workload.title), "case"_is(format_case(workload, soak.at)),
      "burst_time"_is(slowdown.burst_time()), "sustained_time"_is(slowdown.sustained_time()),
      "load"_is(soak.readings.empty() ? Duration{} : soak.readings.back().load),
      "rate"_is(
          only_if(rate.value.has_value(), as_quantity(rate.quantity, rate.value.value_or(0)))),
      "reasons"_is(format_list(soak.sensors.throttling)),
      "sm_mhz"_is(only_if(clock > 0, shown_as(clock, format_number(clock) + " MHz"))));
  finding.subject = workload.title;
  finding.seen_in = soak;
  return finding;
}

void add_disagreement(const Ranking& ranking, std::vector<Finding>& findings) {
  const auto count = std::ranges::count_if(ranking.groups, &ComparisonGroup::orders_disagree);
  if (count == 0) return;
  const auto weight = [&](const ComparisonGroup& group) {
    return std::tuple(group.orders_disagree(), &group == &ranking.featured(),
                      group.leader() && group.second_leader());
  };
  const ComparisonGroup& group = *std::ranges::max_element(ranking.groups, {}, weight);
  const bool ranks_loop = describe_timer(group.ranked_cases.front().point->timer).is_back_to_back;
  const auto label = [&](bool is_first_order) {
    const RankedCase* const leader = is_first_order ? group.leader() : group.second_leader();
    return leader ? ranking.label(leader->candidate) : "";
  };
  const Point& point = *(ranks_loop ? group.second_order : group.ranked_cases).front().point;
  using Kind = KindWith<"case", "on_gpu", "in_loop", "others", "gpu_timer">;
  const bool are_opposed = group.leader() && group.second_leader() && !group.is_timer_chosen;
  findings.push_back(
      make_finding(are_opposed ? Kind(kWinnerDependsOnHost) : Kind(kWinnerDependsMildly),
                   "case"_is(format_case(ranking.workload_of(point), group.problem)),
                   "on_gpu"_is(label(!ranks_loop)), "in_loop"_is(label(ranks_loop)),
                   "others"_is(only_if(count > 1, count - 1)), "gpu_timer"_is(point.timer)));
  findings.back().seen_in = point;
}

void add_overtaking(const Ranking& ranking, std::vector<Finding>& findings) {
  const auto group =
      std::find_if(ranking.groups.rbegin(), ranking.groups.rend(),
                   [](const ComparisonGroup& one) { return one.sustained_leader(); });
  if (group == ranking.groups.rend()) return;
  const RankedCase& first = *group->leader();
  const RankedCase& steadier = *group->sustained_leader();
  findings.push_back(make_finding(
      kWinnerDependsOnLoad, "in_burst"_is(ranking.label(first.candidate)),
      "case"_is(format_case(ranking.workload_of(first.candidate), group->problem)),
      "slower_time"_is(first.steady_time()), "sustained"_is(ranking.label(steadier.candidate)),
      "faster_time"_is(steadier.steady_time()), "gpu_timer"_is(first.point->timer)));
  findings.back().seen_in = *first.point;
}

}  // namespace

const Point* burst_point(const Run& run, const Case& one) {
  const Point* best = nullptr;
  for (const Point& point : run.points) {
    if (!point.summary || static_cast<const Case&>(point) != one) continue;
    const TimerKind timer = describe_timer(point.timer);
    if (timer.apparent || timer.is_back_to_back) continue;
    if (!best || timer.trust > describe_timer(best->timer).trust) best = &point;
  }
  return best;
}

std::vector<Slowdown> slowdowns_of(const Run& run) {
  // A loop also has the gap between two launches.
  constexpr Duration kLaunchGap{2};
  std::vector<Slowdown> slowdowns;
  for (const Soak& soak : run.soaks) {
    if (!soak.is_throttled()) continue;
    const Slowdown slowdown{burst_point(run, soak), &soak};
    if (slowdown.burst &&
        slowdown.sustained_time() > slowdown.burst_time() * kSustainedFactor + kLaunchGap)
      slowdowns.push_back(slowdown);
  }
  return slowdowns;
}

std::optional<Slowdown> slowdown_beside(const Run& run, const Point& point) {
  std::optional<Slowdown> longest;
  for (const Slowdown& slowdown : slowdowns_of(run)) {
    if (slowdown.soak->workload != point.workload) continue;
    if (slowdown.soak->at == point.at) return slowdown;
    if (!longest || slowdown.burst_time() > longest->burst_time()) longest = slowdown;
  }
  return longest;
}

void add_load_findings(const Run& run, const Ranking& ranking, std::vector<Finding>& findings) {
  std::map<std::string, Slowdown> longest;
  for (const Slowdown& slowdown : slowdowns_of(run)) {
    Slowdown& known = longest.emplace(slowdown.soak->workload, slowdown).first->second;
    if (slowdown.burst_time() > known.burst_time()) known = slowdown;
  }
  for (const auto& [workload, slowdown] : longest)
    findings.push_back(slowdown_finding(run, slowdown));
  add_disagreement(ranking, findings);
  add_overtaking(ranking, findings);
}

}  // namespace syncscope
