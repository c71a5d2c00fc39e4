#include "core/audit/printed_matches.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "core/audit/formula_search.h"

namespace syncscope::trace {
namespace {

/// A match with this weight shows that its two reads are a timer.
constexpr double kProof = 4;
/// Another timer that comes within this of the best may as well be the one.
constexpr double kRivalry = 1.2;
/// That is so even if a few more timers ended after it, as when several are printed together.
constexpr double kForgivenAge = 3;

/// A plain reading in its own unit needs only to agree. The more was assumed, the more must fit.
double needed_weight(const NumberSeries& series, double cost) {
  return series.is_time ? std::min(8.0, 1.25 * cost) : 11;
}

struct Spread {
  double mean = 0;
  double width = 0;  ///< Of the range that holds nearly all of them.

  explicit Spread(const Readings& readings)
      : mean(statistic_of(readings.values, {.statistic = Statistic::mean}).front()),
        width(8 * statistic_of(readings.values, {.statistic = Statistic::deviation}).front()) {}
  /// Of the leading digits that the readings share.
  double bits_in_common() const { return width > 0 && width < mean ? std::log2(mean / width) : 0; }
};

struct Contender {
  ReadingSource* source = nullptr;
  Fit fit;
  std::size_t number = 0;  ///< The first that it explains.
  double age = 0;          ///< The part of its cost that is for the timers that ended since.
};

/// Numbers for which several timers are as good.
struct Tie {
  const NumberSeries* series = nullptr;
  std::vector<std::size_t> open;
  std::vector<Contender> contenders;
};

class PrintedMatcher {
 public:
  PrintedMatcher(std::vector<FoundTimer>& timers, const ProcessFacts& facts,
                 const std::vector<ThreadQueue>& queues)
      : timers_(timers), sources_(timers, facts, queues) {}

  void match(const NumberSeries& series) {
    constexpr int kMostFormulas = 64;
    constexpr std::size_t kMostFailed = 9;
    std::vector<std::size_t> failed;
    std::vector<std::size_t> open(series.numbers.size());
    std::iota(open.begin(), open.end(), 0);
    steps_left_ = std::min(kStepsOfASeries, std::max<std::int64_t>(all_steps_left_, 0));
    all_steps_left_ -= steps_left_;
    for (int round = 0; round < kMostFormulas && !open.empty(); ++round) {
      FormulaSearch search(series, open, steps_left_);
      std::vector<Contender> best = contenders_for(series, search);
      if (best.empty()) {
        // Lines of one form may be of several timers, and of none.
        for (const std::size_t probe : search.probes()) {
          failed.push_back(probe);
          std::erase(open, probe);
        }
        if (failed.size() >= kMostFailed) break;
      } else if (best.size() > 1) {
        // The series' other numbers may be of other timers.
        Tie& tie = ties_.emplace_back(Tie{&series, {}, std::move(best)});
        const Contender& first = tie.contenders.front();
        for (const ExplainedNumber& number :
             search.explain(first.source->readings, first.fit.formula))
          tie.open.push_back(number.number);
        std::erase_if(
            open, [&](std::size_t index) { return std::ranges::binary_search(tie.open, index); });
      } else {
        accept(series, open, best.front());
      }
    }
    all_steps_left_ += steps_left_;
    open.insert(open.end(), failed.begin(), failed.end());
    std::ranges::sort(open);
    give_up(series, std::move(open), false);
  }

  PrintedMatches finish() && {
    std::ranges::stable_sort(ties_, {}, &Tie::series);
    settle_by_line();
    settle_by_order();
    for (Tie& tie : ties_) give_up(*tie.series, std::move(tie.open), true);
    std::ranges::stable_sort(matches_.matched, {}, &PrintedMatch::series);
    return std::move(matches_);
  }

 private:
  static constexpr std::int64_t kStepsOfASource = 100;
  static constexpr std::int64_t kStepsOfASeries = 5'000'000;

  /// The statistics on one line are those of one timer.
  void settle_by_line() {
    for (Tie& tie : ties_) {
      const auto own = std::ranges::find_if(tie.contenders, [&](const Contender& one) {
        return one.source->lines.contains(tie.series->numbers.front().line) &&
               tie.series->statistic &&
               std::ranges::none_of(one.source->printed, [&](const auto& key) {
                 return std::get<Statistic>(key) == one.fit.formula.statistic &&
                        std::get<3>(key) == one.fit.formula.quantile;
               });
      });
      if (own == tie.contenders.end()) continue;
      accept(*tie.series, tie.open, *own);
      tie.contenders.clear();
    }
  }

  /// Programs print in the order in which they time. That settles a tie among as many series as
  /// timers, and leaves a lone series with the timer that has just ended.
  void settle_by_order() {
    std::map<std::tuple<std::vector<ReadingSource*>, Statistic, double>, std::vector<Tie*>> groups;
    for (Tie& tie : ties_) {
      if (tie.contenders.empty()) continue;
      const auto is_printed = [](const Contender& one) { return !one.source->printed.empty(); };
      if (!std::ranges::all_of(tie.contenders, is_printed))
        std::erase_if(tie.contenders, is_printed);
      const double least = std::ranges::min(tie.contenders, {}, [](const Contender& one) {
                             return one.source->cost;
                           }).source->cost;
      std::erase_if(tie.contenders,
                    [&](const Contender& one) { return one.source->cost > least + 0.5; });
      std::ranges::sort(tie.contenders, {},
                        [](const Contender& one) { return one.source->readings.known_at.back(); });
      std::vector<ReadingSource*> sources;
      for (const Contender& one : tie.contenders) sources.push_back(one.source);
      const Formula& formula = tie.contenders.front().fit.formula;
      groups[{sources, formula.statistic, formula.quantile}].push_back(&tie);
    }
    for (const auto& [key, ties] : groups) {
      for (std::size_t turn = 0; Tie * tie : ties) {
        const std::vector<Contender>& all = tie->contenders;
        const Contender& youngest = *std::ranges::min_element(all, {}, &Contender::age);
        if (all.size() == ties.size()) {
          accept(*tie->series, tie->open, all[turn++]);
        } else if (share_out(*tie)) {
          continue;
        } else if (all.size() == 1 ||
                   (ties.size() == 1 && std::ranges::count(all, 0.0, &Contender::age) == 1)) {
          accept(*tie->series, tie->open, youngest);
        }
      }
    }
  }

  /// The same within one series, for as many numbers as timers.
  bool share_out(Tie& tie) {
    const Contender& any = tie.contenders.front();
    const std::vector<ExplainedNumber> numbers =
        FormulaSearch(*tie.series, tie.open, steps_left_)
            .explain(any.source->readings, any.fit.formula);
    if (numbers.size() != tie.contenders.size()) return false;
    for (std::size_t turn = 0; const ExplainedNumber& number : numbers) {
      std::vector<std::size_t> one{number.number};
      accept(*tie.series, one, tie.contenders[turn++]);
      if (one.empty()) std::erase(tie.open, number.number);
    }
    return true;
  }

  static auto key_of(const Formula& formula, const ExplainedNumber& number) {
    return std::tuple(number.begin, number.end, formula.statistic, formula.quantile,
                      number.divisor);
  }

  /// Programs seldom print one measurement twice, or start two timers with one read.
  double cost_of_repeating(const Contender& one, const ExplainedNumber& number) const {
    const UseId id = one.source->uses[number.begin];
    const bool shares_start =
        timers_[id.timer].is_candidate && starts_.contains(sources_.use_of(id).from);
    return (number.end == number.begin + 1 &&
            one.source->printed.contains(key_of(one.fit.formula, number))) ||
                   shares_start
               ? 1.5
               : 0;
  }

  /// A match that would make a timer of two reads needs more. Among all such pairs many are of the
  /// right size, and one of a pair's many statistics has the digits that its readings share. So has
  /// a pair that holds the same work as `likelier`, and takes about as long.
  double doubt_of_pair(const ReadingSource& source, const ReadingSource& likelier,
                       double cost_of_formula) const {
    if (timers_[source.uses.front().timer].pairing != PairedBy::inference) return 0;
    const double unlikely = source.cost > 2.5                          ? 4
                            : source.cost > 1 && cost_of_formula > 2.5 ? 2
                                                                       : 0;
    if (source.uses.size() < 3) return unlikely;
    const Spread spread(source.readings);
    const bool is_twin = likelier.cost < source.cost &&
                         std::abs(Spread(likelier.readings).mean - spread.mean) < spread.width / 2;
    return unlikely + (is_twin ? 4 : 0) +
           (is_twin || cost_of_formula > 2.5 ? spread.bits_in_common() : 0);
  }

  /// The best, and then its rivals.
  std::vector<Contender> contenders_for(const NumberSeries& series, FormulaSearch& search) {
    std::vector<std::pair<Contender, std::span<const UseId>>> fitting;
    double best = 0;
    std::map<std::pair<const Queued*, std::size_t>, const ReadingSource*> by_work;
    for (const auto& [source, age] : sources_.at(series.numbers[search.probes().back()].at)) {
      constexpr std::size_t kFewSources = 8;
      if (steps_left_ < 0 && by_work.size() >= kFewSources) break;
      steps_left_ -= kStepsOfASource;
      // A table's rows are no likelier to be of the latest timer.
      Contender one{.source = source, .age = series.heading.empty() ? age : std::min(age, 1.0)};
      const std::span<const Queued> work = sources_.work_of(source->uses.back());
      const ReadingSource*& likelier = by_work[{work.data(), work.size()}];
      if (!likelier || source->cost < likelier->cost) likelier = source;
      const double cost = one.source->cost + one.age;
      const auto fit = search.best_fit(one.source->readings, trims_, cost,
                                       std::max(needed_weight(series, one.source->cost),
                                                best - std::min(one.age, kForgivenAge) - kRivalry));
      if (!fit) continue;
      one.fit = *fit;
      one.fit.weight -= doubt_of_pair(*source, *likelier, fit->cost - cost);
      if (one.fit.weight < needed_weight(series, fit->cost - one.age)) continue;
      const ExplainedNumber first =
          search.explain(one.source->readings, fit->formula, true).front();
      one.number = first.number;
      one.fit.weight -= cost_of_repeating(one, first);
      best = std::max(best, one.fit.weight);
      fitting.emplace_back(one,
                           std::span(source->uses).subspan(first.begin, first.end - first.begin));
    }
    std::ranges::stable_sort(fitting, std::greater(),
                             [](const auto& entry) { return entry.first.fit.weight; });
    std::vector<Contender> contenders;
    std::vector<std::span<const UseId>> kept;
    for (const auto& [one, use] : fitting) {
      const Contender& winner = fitting.front().first;
      if (one.number != winner.number ||
          one.fit.weight + std::min(one.age - winner.age, kForgivenAge) <
              winner.fit.weight - kRivalry ||
          std::ranges::any_of(kept, [&, use = use](std::span<const UseId> other) {
            return sources_.are_alike(use, other);
          }))
        continue;
      contenders.push_back(one);
      kept.push_back(use);
    }
    return contenders;
  }

  void accept(const NumberSeries& series, std::vector<std::size_t>& open, const Contender& winner) {
    ReadingSource& source = *winner.source;
    std::vector<ExplainedNumber> numbers =
        FormulaSearch(series, open, steps_left_).explain(source.readings, winner.fit.formula);
    if (numbers.empty()) return;
    PrintedMatch& match = matches_.matched.emplace_back(
        PrintedMatch{&series, winner.fit.formula, source.uses, std::move(numbers)});
    match.repeats = source.readings.repeats(match.numbers.back().end - 1);
    match.divides_some_work = sources_.divides_some_work(source.uses[match.numbers.back().end - 1],
                                                         match.numbers.back().divisor);
    const bool is_proof = (source.weight += std::max(winner.fit.weight, 0.0)) >= kProof;
    source.lines.insert(series.numbers.front().line);
    if (const Trim& trim = match.formula.trim;
        is_proof && std::ranges::count(trims_, trim) == 0 && !(trim == Trim{Trim::Kind::last, 1}))
      trims_.push_back(trim);
    for (const ExplainedNumber& number : match.numbers) {
      source.printed.insert(key_of(match.formula, number));
      starts_.insert(sources_.use_of(source.uses[number.begin]).from);
    }
    for (const UseId id : source.uses) {
      FoundTimer& timer = timers_[id.timer];
      timer.is_candidate = false;
      if (is_proof && timer.pairing == PairedBy::inference) timer.pairing = PairedBy::output;
    }
    // What it has proved is no longer unlikely.
    if (is_proof) source.cost = 0;
    std::erase_if(open, [&](std::size_t index) {
      return std::ranges::binary_search(match.numbers, index, {}, &ExplainedNumber::number);
    });
  }

  void give_up(const NumberSeries& series, std::vector<std::size_t> open, bool is_ambiguous) {
    if (series.is_time && !open.empty())
      matches_.unmatched.push_back({&series, std::move(open), is_ambiguous});
  }

  std::vector<FoundTimer>& timers_;
  ReadingSources sources_;
  std::set<Time> starts_;    ///< Of measurements that are printed.
  std::vector<Trim> trims_;  ///< Those that have explained numbers.
  std::vector<Tie> ties_;
  PrintedMatches matches_;
  std::int64_t all_steps_left_ = 20 * kStepsOfASeries;
  std::int64_t steps_left_ = 0;
};

}  // namespace

PrintedMatches match_printed(const PrintedNumbers& printed, std::vector<FoundTimer>& timers,
                             const ProcessFacts& facts, const std::vector<ThreadQueue>& queues) {
  PrintedMatcher matcher(timers, facts, queues);
  // The precise ones come first, since what they prove helps with the others.
  std::vector<std::tuple<bool, double, const NumberSeries*>> order;
  for (const NumberSeries& series : printed.series) {
    double digits = 0;
    for (const OutputNumber& number : series.numbers)
      digits = std::max(digits, std::floor(std::log10(1 + number.value / number.step)));
    order.emplace_back(!series.is_time, -digits, &series);
  }
  std::ranges::sort(order);
  for (const auto& [is_other, digits, series] : order) matcher.match(*series);
  return std::move(matcher).finish();
}

}  // namespace syncscope::trace
