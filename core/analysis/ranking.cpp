#include "core/analysis/ranking.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "core/analysis/curves.h"
#include "core/analysis/x_axis.h"
#include "core/statistics/statistics.h"
#include "core/timers/timer.h"

namespace syncscope {
namespace {

/// A card's clocks move its times by up to about this much between two points of a run.
constexpr double kCloseFactor = 1.25;
/// A gap that counts without interleaved rounds, as in a file that has none.
constexpr double kClearFactor = 1.1;
// Even when interleaved, each kernel has an offset of its own that changes from one process to the
// next.
constexpr double kLeastFactor = 1.01;
constexpr Duration kLeastGap{0.2};

using Points = std::vector<const Point*>;

struct Entry {
  Case candidate;
  Points points;
};

bool is_apart(const Summary& fast, const Summary& slow, double factor, const std::string& timer) {
  return slow.bounds().low > fast.bounds().high * factor + describe_timer(timer).drift;
}

/// One that times a single launch if there is any; of those the one that most candidates have, and
/// then the most trusted.
std::string timer_for(std::span<const Entry> entries, const Ranking& ranking) {
  std::vector<std::string> timers;
  std::map<std::string, int> uses;
  bool blocks_host = false;
  for (const Entry& entry : entries) {
    blocks_host = blocks_host || ranking.workload_of(entry.candidate).blocks_host;
    for (const Point* point : entry.points) {
      if (point->summary && uses[point->timer]++ == 0) timers.push_back(point->timer);
    }
  }
  const auto best = std::ranges::max_element(timers, {}, [&](const std::string& timer) {
    const TimerKind kind = describe_timer(timer);
    return std::tuple(!kind.is_back_to_back, uses[timer], trust_in(kind, blocks_host));
  });
  return best != timers.end() ? *best : "";
}

/// A case that failed under any timer has no rank, however fast it was under another.
RankedCase ranked_case_of(const Entry& entry, const std::string& timer, const Ranking& ranking) {
  auto point = std::ranges::find_if(entry.points, is_failure, &Point::status);
  const auto timed_by = [&](const std::string& name) {
    return std::ranges::find_if(
        entry.points, [&](const Point* one) { return one->summary && one->timer == name; });
  };
  if (point == entry.points.end()) point = timed_by(timer);
  if (point == entry.points.end()) point = timed_by(timer_for({&entry, 1}, ranking));
  if (point == entry.points.end()) point = entry.points.begin();
  RankedCase ranked{.candidate = entry.candidate, .point = *point};
  // Another tool's file gives a spread in place of an interval.
  if (const auto& summary = (*point)->summary) ranked.summary = with_interval(*summary);
  return ranked;
}

NoWinnerReason objection_to(std::span<const RankedCase> timed, const Ranking& ranking) {
  // Those that count nothing would pass for the same work as any other.
  const auto counted = std::ranges::max_element(timed, {}, [](const RankedCase& one) {
    return (one.point->work.bytes > 0) + (one.point->work.flops > 0);
  });
  NoWinnerReason no_winner_reason = NoWinnerReason::none;
  for (const RankedCase& one : timed) {
    if (one.point->timer != timed.front().point->timer) return NoWinnerReason::unlike_timers;
    if (!is_same_work(ranking.workload_of(one.candidate), one.point->work,
                      ranking.workload_of(counted->candidate), counted->point->work))
      no_winner_reason = NoWinnerReason::unlike_work;
    if (std::max(one.point->launch, ranking.workload_of(one.candidate).launch) == Launch::doubtful)
      return NoWinnerReason::doubtful_launch;
  }
  return no_winner_reason;
}

std::span<const RankedCase> contenders_in(std::span<const RankedCase> order) {
  return order.first(static_cast<std::size_t>(std::ranges::count_if(order, &RankedCase::contends)));
}

const RankedCase* leader_in(std::span<const RankedCase> order) {
  const bool is_alone = std::ranges::count(order, true, &RankedCase::leads) == 1;
  return is_alone && contenders_in(order).size() > 1 ? &order.front() : nullptr;
}

class GroupMaker {
 public:
  GroupMaker(const Run& run, const Ranking& ranking) : run_(run), ranking_(ranking) {
    for (const InterleavedRounds& interleaved : run.interleaved) {
      for (const InterleavedCase& candidate : interleaved.candidates) {
        if (!candidate.rounds.empty()) in_rounds_[{interleaved.timer, candidate}] = &candidate;
      }
    }
  }

  ComparisonGroup group_of(const Coordinates& problem, const std::vector<Entry>& entries) const {
    const Plan& plan = run_.start.plan;
    const std::string usual = timer_for(entries, ranking_);
    const std::string& timer = plan.rank_by.empty() ? usual : plan.rank_by;
    ComparisonGroup group{problem, order_by(timer, entries)};
    const auto is_by = [](const std::vector<RankedCase>& order, const std::string& wanted) {
      return std::ranges::all_of(contenders_in(order),
                                 [&](const RankedCase& one) { return one.point->timer == wanted; });
    };
    group.is_timer_chosen = !plan.rank_by.empty() && is_by(group.ranked_cases, timer);
    group.no_winner_reason = objection_to(group.contenders(), ranking_);
    const std::string second = describe_timer(timer).is_back_to_back ? usual : "loop";
    if (!plan.times_calls() || second == timer) return group;
    group.second_order = order_by(second, entries);
    if (!is_by(group.second_order, second)) group.second_order.clear();
    return group;
  }

 private:
  std::vector<RankedCase> order_by(const std::string& timer,
                                   const std::vector<Entry>& entries) const {
    std::vector<RankedCase> order;
    for (const Entry& entry : entries) {
      RankedCase& ranked = order.emplace_back(ranked_case_of(entry, timer, ranking_));
      if (!ranked.summary) continue;
      ranked.disqualification = disqualified_.of(ranked.candidate, *ranked.point);
      ranked.soak = run_.soak_of(*ranked.point);
      const auto found = in_rounds_.find({ranked.point->timer, *ranked.point});
      if (found == in_rounds_.end()) continue;
      ranked.interleaved = found->second;
      ranked.summary = summarize(ranked.interleaved->rounds, ranked.point->tick);
    }
    std::ranges::stable_sort(
        order, {}, [](const RankedCase& one) { return std::pair(!one.contends(), one.time()); });
    for (RankedCase& ranked : order)
      ranked.leads =
          ranked.contends() && (&ranked == &order.front() || !beats(order.front(), ranked));
    return order;
  }

  const Run& run_;
  const Ranking& ranking_;
  Disqualifications disqualified_{run_};
  std::map<std::pair<std::string, Case>, const InterleavedCase*> in_rounds_;
};

/// Each problem's entries, in the order of their first points.
std::vector<std::pair<Coordinates, std::vector<Entry>>> entries_of(const Run& run,
                                                                   Ranking& ranking) {
  std::vector<std::pair<Coordinates, std::vector<Entry>>> problems;
  std::map<Coordinates, std::size_t> problem_indexes;
  std::map<std::pair<std::size_t, Case>, std::size_t> entry_indexes;
  std::set<Case> entered;
  for (const Point& point : run.points) {
    if (describe_timer(run, point.timer).apparent) continue;
    if (!ranking.workloads.contains(point.workload))
      ranking.workloads[point.workload] = run.workload(point.workload);
    const WorkloadInfo& workload = ranking.workloads[point.workload];
    const Case candidate{point.workload, workload.configuration_in(point.at)};
    if (entered.insert(candidate).second) ranking.candidates.push_back(candidate);
    const auto [problem, is_new] =
        problem_indexes.try_emplace(workload.problem_in(point.at), problems.size());
    if (is_new) problems.emplace_back(problem->first, std::vector<Entry>());
    std::vector<Entry>& entries = problems[problem->second].second;
    const std::size_t index =
        entry_indexes.try_emplace({problem->second, candidate}, entries.size()).first->second;
    if (index == entries.size()) entries.push_back({candidate});
    entries[index].points.push_back(&point);
  }
  std::ranges::stable_sort(problems, {},
                           [](const auto& problem) { return size_in(problem.first); });
  return problems;
}

auto priority_to_feature(const ComparisonGroup& group) {
  const Work& work = group.ranked_cases.front().point->work;
  double volume = 1;
  for (const auto& [axis, value] : group.problem) volume *= std::max(value.number(), 1.0);
  return std::tuple(group.ranked_cases.size() > 1, std::min<std::size_t>(group.count_timed(), 2),
                    group.ranked_cases.size(), work.flops + work.bytes, volume);
}

/// By the first of `wanted` that names any candidate.
Case baseline_of(const Ranking& ranking, std::initializer_list<std::string> wanted) {
  const ComparisonGroup& featured = ranking.featured();
  for (const std::string& against : wanted) {
    const auto is_named = [&](const Case& candidate) {
      return !against.empty() && is_named_by(against, ranking.workload_of(candidate), candidate.at);
    };
    const auto named =
        std::ranges::find_if(featured.ranked_cases, is_named, &RankedCase::candidate);
    if (named != featured.ranked_cases.end()) return named->candidate;
    const auto absent = std::ranges::find_if(ranking.candidates, is_named);
    if (absent != ranking.candidates.end()) return *absent;
  }
  const auto first = std::ranges::find_if(ranking.candidates, [&](const Case& candidate) {
    const RankedCase* const ranked = featured.find(candidate);
    return ranked && ranked->summary;
  });
  return first != ranking.candidates.end() ? *first : ranking.candidates.front();
}

bool may_have_candidates(const Run& run) {
  return run.job().is_ranked && std::ranges::any_of(run.points, [&](const Point& point) {
           return point.workload != run.points.front().workload ||
                  point.at.size() > (point.has_size() ? 1U : 0U);
         });
}

}  // namespace

bool is_same_work(const WorkloadInfo& a, const Work& one, const WorkloadInfo& b,
                  const Work& other) {
  if (a.name == b.name) return true;
  const auto is_near = [](double x, double y) { return std::abs(x - y) <= 0.05 * std::max(x, y); };
  const bool moves_data = a.limit == Limit::memory || b.limit == Limit::memory;
  const bool have_bytes = one.bytes > 0 && other.bytes > 0;
  if (one.flops > 0 && other.flops > 0 && !(moves_data && have_bytes))
    return is_near(one.flops, other.flops);
  return !have_bytes || is_near(one.bytes, other.bytes);
}

const RankedCase* ComparisonGroup::find(const Case& candidate) const {
  const auto found = std::ranges::find(ranked_cases, candidate, &RankedCase::candidate);
  return found != ranked_cases.end() ? &*found : nullptr;
}

std::size_t ComparisonGroup::count_timed() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      ranked_cases, [](const RankedCase& one) { return one.summary.has_value(); }));
}

std::span<const RankedCase> ComparisonGroup::contenders() const {
  return contenders_in(ranked_cases);
}

const RankedCase* ComparisonGroup::leader() const {
  return no_winner_reason == NoWinnerReason::none ? leader_in(ranked_cases) : nullptr;
}

const RankedCase* ComparisonGroup::second_leader() const {
  return no_winner_reason == NoWinnerReason::none ? leader_in(second_order) : nullptr;
}

bool ComparisonGroup::orders_disagree() const {
  const RankedCase* const first = leader();
  const RankedCase* const second = second_leader();
  if (second_order.empty() || first == second) return false;
  return !first || !second || first->candidate != second->candidate;
}

const RankedCase* ComparisonGroup::sustained_leader() const {
  const RankedCase* const first = leader();
  if (!first || describe_timer(first->point->timer).sustains) return nullptr;
  const RankedCase& steadiest =
      *std::ranges::min_element(contenders(), {}, &RankedCase::steady_time);
  // One that had no soak might slow down as much.
  return steadiest.soak && steadiest.steady_time() * kSustainedFactor < first->steady_time()
             ? &steadiest
             : nullptr;
}

const RankedCase* ComparisonGroup::winner() const {
  return is_timer_chosen || (!orders_disagree() && !sustained_leader()) ? leader() : nullptr;
}

std::optional<Ratio> speedup_of(const RankedCase& one, const RankedCase& other) {
  if (&one == &other) return Ratio{};
  if (one.interleaved && other.interleaved) {
    if (auto ratio = ratio_in_rounds(other.interleaved->rounds, one.interleaved->rounds))
      return ratio;
  }
  return ratio_of(other.summary.value_or(Summary{}), one.summary.value_or(Summary{}));
}

bool beats(const RankedCase& one, const RankedCase& other) {
  if (one.interleaved && other.interleaved) {
    const auto ratio = ratio_in_rounds(other.interleaved->rounds, one.interleaved->rounds);
    return ratio && ratio->low > kLeastFactor && other.time() - one.time() > kLeastGap;
  }
  const Summary fast = one.summary.value_or(Summary{});
  const Summary slow = other.summary.value_or(Summary{});
  const double factor = describe_timer(one.point->timer).sustains ? kSustainedFactor
                        : fast.interval && slow.interval          ? kClearFactor
                                                                  : kCloseFactor;
  return is_apart(fast, slow, factor, one.point->timer);
}

std::vector<const RankedCase*> close_candidates(const ComparisonGroup& group,
                                                std::span<const RankedCase> order) {
  std::set<const RankedCase*> candidates;
  std::map<std::string, const RankedCase*> fastest_of;
  const auto add_if_close = [&](const RankedCase& fastest, const RankedCase& other) {
    if (&fastest == &other || !fastest.summary || !other.summary ||
        is_apart(*fastest.summary, *other.summary, kCloseFactor, other.point->timer))
      return;
    candidates.insert({&fastest, &other});
  };
  if (group.no_winner_reason == NoWinnerReason::unlike_timers ||
      group.no_winner_reason == NoWinnerReason::doubtful_launch)
    return {};
  for (const RankedCase& ranked : contenders_in(order)) {
    if (group.no_winner_reason == NoWinnerReason::none) add_if_close(order.front(), ranked);
    add_if_close(*fastest_of.emplace(ranked.candidate.workload, &ranked).first->second, ranked);
  }
  return {candidates.begin(), candidates.end()};
}

std::string Ranking::settings(const Case& candidate) const {
  Coordinates rest = candidate.at;
  std::string text;
  for (const std::string& axis : axis_order) {
    if (const auto setting = rest.extract(axis)) text += axis + "=" + setting.mapped().text() + " ";
  }
  return std::string(trimmed(text + format_coordinates(rest)));
}

Ranking rank(const Run& run, const std::string& against) {
  Ranking ranking;
  if (!may_have_candidates(run)) return ranking;
  ranking.axis_order = varied_axes(run);
  const GroupMaker maker(run, ranking);
  for (const auto& [problem, entries] : entries_of(run, ranking))
    ranking.groups.push_back(maker.group_of(problem, entries));
  const auto featured = std::ranges::max_element(ranking.groups, {}, priority_to_feature);
  if (featured == ranking.groups.end() || featured->ranked_cases.size() < 2) return {};
  ranking.main = static_cast<std::size_t>(featured - ranking.groups.begin());
  ranking.baseline = baseline_of(ranking, {against, run.start.plan.against});
  for (ComparisonGroup& group : ranking.groups) {
    const RankedCase* const baseline = group.find(ranking.baseline);
    for (RankedCase& ranked : group.ranked_cases) {
      if (baseline && baseline->summary && ranked.summary &&
          std::max(ranked.point->launch, baseline->point->launch) != Launch::doubtful)
        ranked.speedup = speedup_of(ranked, *baseline);
    }
  }
  return ranking;
}

void count_speedups_from(Recording& recording, const std::string& against) {
  std::set<std::string> names;
  bool is_found = false;
  for (Run& run : recording.runs) {
    for (const WorkloadInfo& workload : run.start.workloads) {
      names.insert(workload.name);
      const auto is_named = [&](const Point& point) {
        return point.workload == workload.name && is_named_by(against, workload, point.at);
      };
      if (std::ranges::none_of(run.points, is_named)) continue;
      run.start.plan.against = against;
      is_found = true;
    }
  }
  if (!is_found) reject_name("against", against, {names.begin(), names.end()});
}

}  // namespace syncscope
