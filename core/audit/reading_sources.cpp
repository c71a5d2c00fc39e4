#include "core/audit/reading_sources.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace syncscope::trace {

ReadingSources::ReadingSources(const std::vector<FoundTimer>& timers, const ProcessFacts& facts,
                               const std::vector<ThreadQueue>& queues)
    : timers_(timers), facts_(facts), queues_(queues) {
  std::map<std::tuple<TimerSource, Frame, Frame>, std::vector<std::uint32_t>> by_code;
  for (std::uint32_t index = 0; index < timers.size(); ++index) {
    const FoundTimer& timer = timers[index];
    if (timer.means == TimerSource::profiler) continue;
    add({index}, timer.cost);
    if (timer.cost == 0)
      by_code[{timer.means, timer.open.front(), timer.close.front()}].push_back(index);
  }
  for (const auto& [code, members] : by_code) {
    if (members.size() > 1) add(members, 2);
  }
}

void ReadingSources::add(const std::vector<std::uint32_t>& members, double cost) {
  ReadingSource& source = sources_.emplace_back(ReadingSource{.cost = cost});
  for (const std::uint32_t timer : members) {
    for (std::uint32_t use = 0; use < timers_[timer].uses.size(); ++use)
      source.uses.push_back({timer, use});
  }
  const auto known_at = [this](UseId id) { return std::max(use_of(id).to, use_of(id).asked_at); };
  std::ranges::stable_sort(source.uses, {}, known_at);
  Readings& readings = source.readings;
  for (Time asked{}; const UseId id : source.uses) {
    if (use_of(id).from > std::exchange(asked, use_of(id).asked_at))
      readings.batches.push_back(readings.values.size());
    readings.add(known_at(id), 1e3 * use_of(id).read.value_or(Duration{}).count());
  }
  if (2 * readings.batches.size() > source.uses.size()) readings.batches.clear();
  readings.rounding = timers_[members.front()].rounding;
  readings.repeats = [this, &source](std::size_t index) { return repeats_in(source.uses[index]); };
}

std::span<const Queued> ReadingSources::work_of(UseId id) const {
  return queues_[timers_[id.timer].thread].queued_between(use_of(id).from, use_of(id).to);
}

/// The greatest common divisor of the counts of the kernels that take the time.
double ReadingSources::repeats_in(UseId id) {
  const std::span<const Queued> queued = work_of(id);
  const auto [known, is_new] = repeats_.try_emplace({queued.data(), queued.size()}, 1);
  if (!is_new || (launches_left_ -= std::ssize(queued)) < 0) return known->second;
  std::map<std::pair<NameId, std::uint32_t>, std::pair<std::size_t, Time>> kinds;
  Time all{};
  for (const Queued& one : queued) {
    for (const Work* work : facts_.work_of(*one.call)) {
      auto& [count, time] = kinds[{work->name, work->shape}];
      ++count;
      time += work->end - work->start;
      all += work->end - work->start;
    }
  }
  std::size_t repeats = 0;
  for (const auto& [kind, sum] : kinds) {
    if (sum.second >= all / 20) repeats = std::gcd(repeats, sum.first);
  }
  return known->second = static_cast<double>(std::max<std::size_t>(repeats, 1));
}

std::vector<std::pair<ReadingSource*, double>> ReadingSources::at(Time time) {
  constexpr std::size_t kMostSources = 2000;
  std::vector<std::pair<Time, ReadingSource*>> ended;
  for (ReadingSource& source : sources_) {
    if (const std::size_t count = source.readings.count_at(time); count > 0)
      ended.emplace_back(source.readings.known_at[count - 1], &source);
  }
  std::ranges::stable_sort(ended, std::greater(), &std::pair<Time, ReadingSource*>::first);
  ended.resize(std::min(ended.size(), kMostSources));
  std::vector<std::pair<ReadingSource*, double>> found;
  std::set<Time> later;
  for (const auto& [end, source] : ended) {
    found.emplace_back(source, std::log2(static_cast<double>(1 + later.size() - later.count(end))));
    if (source->cost < 2 && source->printed.empty()) later.insert(end);
  }
  std::ranges::stable_sort(found, {}, [](const auto& one) { return one.first->cost + one.second; });
  return found;
}

bool ReadingSources::are_alike(std::span<const UseId> a, std::span<const UseId> b) const {
  const FoundTimer& one = timers_[a.back().timer];
  const FoundTimer& other = timers_[b.back().timer];
  const auto calls = [&](std::span<const UseId> uses) {
    const auto found = queues_[timers_[uses.back().timer].thread].calls_between(
        use_of(uses.front()).from, use_of(uses.back()).to);
    return std::pair(found.data(), found.size());
  };
  return calls(a) == calls(b) || ends_of(one.open, one.close) == ends_of(other.open, other.close);
}

bool ReadingSources::divides_some_work(UseId id, double divisor) const {
  std::map<NameId, double> counts;
  double all = 0;
  for (const Queued& queued : work_of(id)) {
    for (const Work* work : facts_.work_of(*queued.call)) {
      ++counts[work->name];
      ++all;
    }
  }
  return std::fmod(all, divisor) == 0 || std::ranges::any_of(counts, [&](const auto& kind) {
           return std::fmod(kind.second, divisor) == 0;
         });
}

}  // namespace syncscope::trace
