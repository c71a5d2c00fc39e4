#include "core/report/ranking_sentence.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/analysis/sweep_shape.h"
#include "core/analysis/user_code/check_summary.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

/// A label has commas of its own, which a list cannot have.
std::string name_in_prose(const Ranking& ranking, const Case& candidate) {
  if (ranking.workloads.size() == 1) return ranking.settings(candidate);
  const std::string label = ranking.label(candidate);
  // A template's commas are its own.
  const std::size_t comma = label.find(", ", ranking.workload_of(candidate).title.rfind('>') + 1);
  return comma == std::string::npos
             ? label
             : fmt::format("{} ({})", label.substr(0, comma), label.substr(comma + 2));
}

std::string time_and_rate(const Run& run, const Ranking& ranking, const RankedCase& ranked) {
  const Rate rate = rate_at(*ranked.point, ranked.time(), ranking.workload_of(ranked.candidate),
                            run.start.device);
  return join({format_duration(ranked.time()),
               rate.value ? format_quantity(rate.quantity, *rate.value) : ""},
              ", ");
}

/// Against the best of the rest, and against the baseline.
std::string margins_of(const Ranking& ranking, const ComparisonGroup& group) {
  const RankedCase& first = group.ranked_cases.front();
  const std::span<const RankedCase> contenders = group.contenders();
  const auto next = std::ranges::find(contenders, false, &RankedCase::leads);
  std::vector<const RankedCase*> others;
  if (next != contenders.end()) others.push_back(&*next);
  const RankedCase* const baseline = group.find(ranking.baseline);
  if (baseline && baseline->contends() && !baseline->leads && baseline != others.front())
    others.push_back(baseline);
  std::vector<std::string> parts;
  for (const RankedCase* other : others) {
    const auto ratio = other->summary ? speedup_of(first, *other) : std::nullopt;
    if (ratio)
      parts.push_back(fmt::format("{} as fast as {}", format_speedup(ratio->value),
                                  name_in_prose(ranking, other->candidate)));
  }
  return join(parts, " and ");
}

std::string groups_phrase(const Run& run, const Ranking& ranking,
                          const std::vector<std::size_t>& groups) {
  const auto describe = [&](std::size_t index) {
    return describe_problem(run, ranking, ranking.groups[index]);
  };
  const Coordinates& first = ranking.groups[groups.front()].problem;
  const bool is_stretch =
      groups.size() > 1 && groups.back() - groups.front() + 1 == groups.size() && first.size() == 1;
  if (is_stretch)
    return fmt::format("from {} to {}", describe(groups.front()), describe(groups.back()));
  if (groups.size() < 3)
    return "at " + describe(groups.back()) +
           (groups.size() == 2 ? " and at " + describe(groups.front()) : "");
  return fmt::format("at {} and {} others", describe(groups.back()), groups.size() - 1);
}

std::string other_winners(const Run& run, const Ranking& ranking) {
  const ComparisonGroup& featured = ranking.featured();
  const Case& leader = featured.ranked_cases.front().candidate;
  std::map<Case, std::vector<std::size_t>> wins;
  for (std::size_t i = 0; i < ranking.groups.size(); ++i) {
    const RankedCase* const winner = ranking.groups[i].winner();
    const RankedCase* const ours = ranking.groups[i].find(leader);
    if (winner && ours && ours->summary) wins[winner->candidate].push_back(i);
  }
  if (featured.winner()) {
    if (wins[leader].size() == ranking.groups.size() && ranking.groups.size() > 1)
      return featured.problem.size() == 1 && featured.problem.contains(kSizeAxis)
                 ? "It wins at every size."
                 : "It wins at every shape.";
    wins.erase(leader);
  }
  std::vector<std::pair<Case, std::vector<std::size_t>>> others(wins.begin(), wins.end());
  std::ranges::stable_sort(others, std::greater{},
                           [](const auto& entry) { return entry.second.size(); });
  std::vector<std::string> parts;
  for (const auto& [candidate, groups] :
       std::span(others).first(std::min<std::size_t>(others.size(), 2)))
    parts.push_back(name_in_prose(ranking, candidate) + " wins " +
                    groups_phrase(run, ranking, groups));
  if (others.size() > 2) parts.push_back(format_plural(others.size() - 2, "other") + " elsewhere");
  return parts.empty() ? ""
                       : (featured.winner() ? "But " : "Elsewhere, ") + join(parts, "; ") + ".";
}

std::string objection_sentence(const Ranking& ranking, const std::string& where) {
  const ComparisonGroup& group = ranking.featured();
  const RankedCase& first = group.ranked_cases.front();
  const RankedCase& last = group.ranked_cases[group.count_timed() - 1];
  constexpr std::array kReasons{"", "they do different work", "different timers measured them",
                                "a guessed launch may be wrong"};
  const std::string reason =
      group.no_winner_reason == NoWinnerReason::none
          ? name_in_prose(ranking, last.candidate) + " " + reason_against(last)
          : kReasons.at(static_cast<std::size_t>(group.no_winner_reason));
  return fmt::format("No winner is named, because {}. {} takes {}{}, and {} {}.", reason,
                     name_in_prose(ranking, first.candidate), format_duration(first.time()), where,
                     name_in_prose(ranking, last.candidate), format_duration(last.time()));
}

/// "a is 2.57× as fast as b (2.1 µs against 5.4 µs)"
std::string answer_of(const Ranking& ranking, std::span<const RankedCase> order) {
  const RankedCase& first = order[0];
  const RankedCase& next = order[1];
  const std::string times =
      fmt::format("({} against {})", format_duration(first.time()), format_duration(next.time()));
  const std::string fastest = name_in_prose(ranking, first.candidate);
  const std::string other = name_in_prose(ranking, next.candidate);
  const std::optional<Ratio> ratio = speedup_of(first, next);
  if (next.leads || !ratio)
    return fmt::format("{} and {} are too close to call {}", fastest, other, times);
  return fmt::format("{} is {} as fast as {} {}", fastest, format_speedup(ratio->value), other,
                     times);
}

/// One order's answer, after when it applies.
std::string order_sentence(const Ranking& ranking, std::span<const RankedCase> order) {
  return fmt::format("{}, {}.",
                     describe_timer(order.front().point->timer).is_back_to_back
                         ? "In a loop of calls, where the host's time counts too"
                         : "On the GPU alone, as in a CUDA graph",
                     answer_of(ranking, order));
}

/// Where the second order changes the verdict, or its margin by much.
std::string second_sentence(const Ranking& ranking, const ComparisonGroup& group) {
  if (group.second_order.empty()) return {};
  const auto margin = [](const std::vector<RankedCase>& order) {
    return order[1].time() / std::max(order[0].time(), Duration{0.01});
  };
  const double change = margin(group.second_order) / margin(group.ranked_cases);
  return group.orders_disagree() || (group.leader() && (change > 1.25 || change < 0.8))
             ? order_sentence(ranking, group.second_order)
             : "";
}

std::string overtaking_sentence(const Ranking& ranking, const ComparisonGroup& group) {
  const RankedCase* const steadier = group.sustained_leader();
  if (!steadier) return {};
  return fmt::format("Under a sustained load, at the power cap, {} is faster ({} against {}).",
                     name_in_prose(ranking, steadier->candidate),
                     format_duration(steadier->steady_time()),
                     format_duration(group.ranked_cases.front().steady_time()));
}

/// Who leads the featured group or ties for it, by its own timer.
std::string lead_sentence(const Run& run, const Ranking& ranking, const std::string& where) {
  const ComparisonGroup& group = ranking.featured();
  const RankedCase& first = group.ranked_cases.front();
  const std::string margins = margins_of(ranking, group);
  if (group.winner()) {
    const std::string title =
        ranking.workloads.size() == 1 ? ranking.workload_of(first.candidate).title + " with " : "";
    return fmt::format("{}{} wins{}{} ({}): {}", title, name_in_prose(ranking, first.candidate),
                       where,
                       group.is_timer_chosen ? " by the " + first.point->timer + " timer" : "",
                       time_and_rate(run, ranking, first), margins);
  }
  std::vector<std::string> leaders;
  for (const RankedCase& ranked : group.ranked_cases) {
    if (ranked.leads) leaders.push_back(name_in_prose(ranking, ranked.candidate));
  }
  return join({fmt::format("No clear winner{}: {} are too close to call ({})", where,
                           leaders.size() > 3 ? fmt::format("{} and {} others", leaders.front(),
                                                            leaders.size() - 1)
                                              : format_list(leaders),
                           time_and_rate(run, ranking, first)),
               margins},
              ", and ");
}

std::string featured_sentence(const Run& run, const Ranking& ranking, const std::string& where) {
  const ComparisonGroup& group = ranking.featured();
  if (!group.is_timer_chosen && group.orders_disagree())
    return fmt::format("No winner is named{}. {}", where,
                       order_sentence(ranking, group.ranked_cases));
  if (!group.is_timer_chosen && group.sustained_leader())
    return fmt::format("No winner is named{}. In a burst, {}.", where,
                       answer_of(ranking, group.ranked_cases));
  const auto is_guessed = [&](const RankedCase& one) {
    return one.summary && ranking.workload_of(one.candidate).launch != Launch::given;
  };
  return lead_sentence(run, ranking, where) + (std::ranges::any_of(group.ranked_cases, is_guessed)
                                                   ? ", if the guessed launches are right."
                                                   : ".");
}

/// What the winner gets wrong, and who was faster but cannot win.
std::string reservations(const Run& run, const Ranking& ranking) {
  const ComparisonGroup& group = ranking.featured();
  const RankedCase& first = group.ranked_cases.front();
  std::vector<std::string> sentences;
  if (const std::string inputs = failing_inputs(run, first.candidate); !inputs.empty())
    sentences.push_back(
        fmt::format("But {} fails on {}.", name_in_prose(ranking, first.candidate), inputs));
  const std::size_t next = group.contenders().size();
  if (next < group.count_timed() && group.ranked_cases[next].time() < first.time())
    sentences.push_back(fmt::format("{} is faster, but {}.",
                                    name_in_prose(ranking, group.ranked_cases[next].candidate),
                                    reason_against(group.ranked_cases[next])));
  return join(sentences, " ");
}

}  // namespace

std::string reason_against(const RankedCase& ranked) {
  constexpr std::array kReasons{"",
                                "fails in another case",
                                "changes its inputs",
                                "changes global settings",
                                "leaves work to a thread",
                                "leaves work on another stream",
                                "could not be verified"};
  static_assert(kReasons.size() == kNames<Disqualification>.size());
  return kReasons.at(static_cast<std::size_t>(ranked.disqualification));
}

std::string format_speedup(double ratio) {
  return ratio >= 0.1 && ratio < 9.995 ? fmt::format("{:.2f}×", ratio)
                                       : format_number(ratio, ratio < 1 ? 2 : 3) + "×";
}

std::string describe_problem(const Run& run, const Ranking& ranking, const ComparisonGroup& group) {
  // A built-in workload knows what its size counts, and a user's kernel does not.
  const auto telling = std::ranges::min_element(group.ranked_cases, {}, [&](const RankedCase& one) {
    return ranking.workload_of(one.candidate).family == kUserCodeFamily;
  });
  WorkloadInfo workload = ranking.workload_of(telling->candidate);
  if (group.no_winner_reason == NoWinnerReason::unlike_work) workload = {.size_unit = "size"};
  return describe_location(run, workload, group.problem);
}

std::string ranking_sentence(const Run& run, const Ranking& ranking) {
  const ComparisonGroup& group = ranking.featured();
  const std::string problem = describe_problem(run, ranking, group);
  const std::string where = problem.empty() ? "" : " at " + problem;
  if (group.no_winner_reason != NoWinnerReason::none || group.contenders().size() < 2)
    return objection_sentence(ranking, where);
  return join({featured_sentence(run, ranking, where), second_sentence(ranking, group),
               overtaking_sentence(ranking, group), reservations(run, ranking),
               other_winners(run, ranking)},
              " ");
}

}  // namespace syncscope
