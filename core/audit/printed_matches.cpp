#include "core/audit/printed_matches.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <tuple>

#include "core/audit/formula_search.h"

namespace syncscope::trace {
namespace {

/// A match with this weight shows that its two reads are a timer.
constexpr double kProof = 4;
/// Another timer that comes within this of the best may as well be the one.
constexpr double kRivalry = 1;

/// A plain reading in its own unit needs only to agree. The more was assumed, the more must fit.
double needed_weight(const NumberSeries& series, double cost) {
  return series.is_time ? std::min(8.0, cost * 4 / 3) : 11;
}

/// The greatest common divisor of the counts of the kernels that take the time.
double repeats_in(const ProcessFacts& facts, std::span<const Queued> queued) {
  std::map<std::pair<NameId, std::uint32_t>, std::pair<std::size_t, Time>> kinds;
  Time all{};
  for (const Queued& one : queued) {
    for (const Work* work : facts.work_of(*one.call)) {
      auto& [count, time] = kinds[{work->name, work->shape}];
      ++count;
      time += work->end - work->start;
      all += work->end - work->start;
    }
  }
  std::size_t repeats = 0;
  for (const auto& [kind, sum] : kinds) {
    if (20 * sum.second >= all) repeats = std::gcd(repeats, sum.first);
  }
  return static_cast<double>(std::max<std::size_t>(repeats, 1));
}

/// One timer, or the timers that one piece of code makes for several callers.
struct Source {
  std::vector<UseId> uses;
  Readings readings;
  double cost = 0;
  double weight = 0;            ///< Of its matches together.
  std::set<std::size_t> lines;  ///< Where they begin.
  std::map<std::size_t, double> repeats;
  std::set<std::tuple<std::size_t, std::size_t, Statistic, double, double>> printed;
};

struct Contender {
  Source* source = nullptr;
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
      : timers_(timers), facts_(facts), queues_(queues) {
    std::map<std::tuple<TimerSource, Frame, Frame>, std::vector<std::uint32_t>> by_code;
    for (std::uint32_t index = 0; index < timers.size(); ++index) {
      const FoundTimer& timer = timers[index];
      if (timer.means == TimerSource::profiler) continue;
      add_source({index}, timer.cost);
      if (timer.cost == 0)
        by_code[{timer.means, timer.open.front(), timer.close.front()}].push_back(index);
    }
    for (const auto& [code, members] : by_code) {
      if (members.size() > 1) add_source(members, 2);
    }
  }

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
  static constexpr std::int64_t kStepsOfASeries = 5'000'000;

  /// The statistics on one line are those of one timer.
  void settle_by_line() {
    for (Tie& tie : ties_) {
      const auto own = std::ranges::find_if(tie.contenders, [&](const Contender& one) {
        return one.source->lines.contains(tie.series->numbers.front().line) &&
               named_statistic(tie.series->words) &&
               std::ranges::none_of(one.source->printed, [&](const auto& key) {
                 return std::get<Statistic>(key) == one.fit.formula.statistic &&
                        std::get<3>(key) == one.fit.formula.quantile;
               });
      });
      if (own != tie.contenders.end()) accept(*tie.series, tie.open, *own);
      if (own != tie.contenders.end()) tie.contenders.clear();
    }
  }

  /// Programs print in the order in which they time. That settles a tie among as many series as
  /// timers, and leaves a lone series with the timer that has just ended.
  void settle_by_order() {
    std::map<std::tuple<std::vector<Source*>, Statistic, double>, std::vector<Tie*>> groups;
    for (Tie& tie : ties_) {
      if (tie.contenders.empty()) continue;
      const Formula formula = tie.contenders.front().fit.formula;
      const auto is_printed = [](const Contender& one) { return !one.source->printed.empty(); };
      if (!std::ranges::all_of(tie.contenders, is_printed))
        std::erase_if(tie.contenders, is_printed);
      std::ranges::sort(tie.contenders, {},
                        [](const Contender& one) { return one.source->readings.known_at.back(); });
      std::vector<Source*> sources;
      for (const Contender& one : tie.contenders) sources.push_back(one.source);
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

  const Use& use_of(UseId id) const { return timers_[id.timer].uses[id.use]; }

  void add_source(const std::vector<std::uint32_t>& members, double cost) {
    Source& source = sources_.emplace_back(Source{.cost = cost});
    for (const std::uint32_t timer : members) {
      for (std::uint32_t use = 0; use < timers_[timer].uses.size(); ++use)
        source.uses.push_back({timer, use});
    }
    const auto known_at = [this](UseId id) { return std::max(use_of(id).to, use_of(id).asked_at); };
    std::ranges::stable_sort(source.uses, {}, known_at);
    for (const UseId id : source.uses)
      source.readings.add(known_at(id), 1e3 * use_of(id).read.value_or(Duration{}).count());
    find_batches(source);
    source.readings.repeats = [this, &source](std::size_t index) {
      const auto [known, is_new] = source.repeats.try_emplace(index);
      if (!is_new) return known->second;
      const UseId id = source.uses[index];
      const auto queued =
          queues_[timers_[id.timer].thread].queued_between(use_of(id).from, use_of(id).to);
      steps_left_ -= std::ssize(queued);
      return known->second = steps_left_ < -kStepsOfASeries ? 1 : repeats_in(facts_, queued);
    };
  }

  void find_batches(Source& source) const {
    std::vector<std::size_t>& batches = source.readings.batches;
    Time asked{};
    for (std::size_t index = 0; const UseId id : source.uses) {
      if (use_of(id).from > std::exchange(asked, use_of(id).asked_at)) batches.push_back(index);
      ++index;
    }
    if (2 * batches.size() > source.uses.size()) batches.clear();
  }

  /// The latest first, with the cost of the timers that ended since.
  std::vector<Contender> sources_at(Time time) {
    constexpr std::size_t kMostSources = 2000;
    std::vector<std::pair<Time, Source*>> ended;
    for (Source& source : sources_) {
      if (const std::size_t count = source.readings.count_at(time); count > 0)
        ended.emplace_back(source.readings.known_at[count - 1], &source);
    }
    std::ranges::stable_sort(ended, std::greater(), &std::pair<Time, Source*>::first);
    ended.resize(std::min(ended.size(), kMostSources));
    std::vector<Contender> found;
    std::set<Time> later;
    for (const auto& [at, source] : ended) {
      found.push_back(
          {source, {}, 0, std::log2(static_cast<double>(1 + later.size() - later.count(at)))});
      if (source->cost < 2 && source->printed.empty()) later.insert(at);
    }
    std::ranges::stable_sort(found, {},
                             [](const Contender& one) { return one.age + one.source->cost; });
    return found;
  }

  static auto key_of(const Formula& formula, const ExplainedNumber& number) {
    return std::tuple(number.begin, number.end, formula.statistic, formula.quantile,
                      number.divisor);
  }

  /// Programs seldom print one result twice, or start two timers with one read.
  double cost_of_repeating(const Contender& one, const ExplainedNumber& number) const {
    const UseId id = one.source->uses[number.begin];
    const bool shares_start = timers_[id.timer].is_candidate && starts_.contains(use_of(id).from);
    return one.source->printed.contains(key_of(one.fit.formula, number)) || shares_start ? 1.5 : 0;
  }

  /// Two reads that follow each other at once make timers that no digits tell apart, and that need
  /// not be; nor do the callers of one piece of code.
  bool are_alike(UseId a, UseId b) const {
    const FoundTimer& one = timers_[a.timer];
    const FoundTimer& other = timers_[b.timer];
    const auto calls = [&](UseId id) {
      const auto found =
          queues_[timers_[id.timer].thread].calls_between(use_of(id).from, use_of(id).to);
      return std::pair(found.data(), found.size());
    };
    return calls(a) == calls(b) || ends_of(one.open, one.close) == ends_of(other.open, other.close);
  }

  /// The best, and then its rivals.
  std::vector<Contender> contenders_for(const NumberSeries& series, FormulaSearch& search) {
    std::vector<std::pair<Contender, UseId>> fitting;
    double best = 0;
    for (Contender one : sources_at(series.numbers[search.probes().back()].at)) {
      const double cost = one.source->cost + one.age;
      const auto fit = search.best_fit(
          one.source->readings, cost,
          std::max(needed_weight(series, one.source->cost), best - one.age - kRivalry));
      if (!fit || fit->weight < needed_weight(series, fit->cost - one.age)) continue;
      one.fit = *fit;
      const ExplainedNumber first =
          search.explain(one.source->readings, fit->formula, true).front();
      one.number = first.number;
      one.fit.weight -= cost_of_repeating(one, first);
      best = std::max(best, one.fit.weight);
      fitting.emplace_back(one, one.source->uses[first.end - 1]);
    }
    std::ranges::stable_sort(fitting, std::greater(),
                             [](const auto& entry) { return entry.first.fit.weight; });
    std::vector<Contender> contenders;
    std::vector<UseId> kept;
    for (const auto& [one, use] : fitting) {
      const Contender& winner = fitting.front().first;
      if (one.number != winner.number ||
          one.fit.weight + one.age < winner.fit.weight + winner.age - kRivalry ||
          std::ranges::any_of(kept, [&, use = use](UseId other) { return are_alike(use, other); }))
        continue;
      contenders.push_back(one);
      kept.push_back(use);
    }
    return contenders;
  }

  bool divides_some_work(UseId id, double divisor) const {
    std::map<NameId, double> counts;
    for (const Queued& queued :
         queues_[timers_[id.timer].thread].queued_between(use_of(id).from, use_of(id).to)) {
      for (const Work* work : facts_.work_of(*queued.call)) {
        ++counts[work->name];
        ++counts[0];
      }
    }
    return std::ranges::any_of(
        counts, [&](const auto& kind) { return std::fmod(kind.second, divisor) == 0; });
  }

  void accept(const NumberSeries& series, std::vector<std::size_t>& open, const Contender& winner) {
    Source& source = *winner.source;
    std::vector<ExplainedNumber> numbers =
        FormulaSearch(series, open, steps_left_).explain(source.readings, winner.fit.formula);
    if (numbers.empty()) return;
    PrintedMatch& match = matches_.matched.emplace_back(
        PrintedMatch{&series, winner.fit.formula, source.uses, std::move(numbers)});
    match.repeats = source.readings.repeats(match.numbers.back().end - 1);
    match.divides_some_work =
        divides_some_work(source.uses[match.numbers.back().end - 1], match.numbers.back().divisor);
    const bool is_proof = (source.weight += std::max(winner.fit.weight, 0.0)) >= kProof;
    source.lines.insert(series.numbers.front().line);
    if (std::ranges::count(source.readings.trims, match.formula.trim) == 0)
      source.readings.trims.push_back(match.formula.trim);
    for (const ExplainedNumber& number : match.numbers) {
      source.printed.insert(key_of(match.formula, number));
      starts_.insert(use_of(source.uses[number.begin]).from);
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
  const ProcessFacts& facts_;
  const std::vector<ThreadQueue>& queues_;
  std::deque<Source> sources_;
  std::set<Time> starts_;  ///< Of measurements that are printed.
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
