#pragma once

#include <deque>
#include <set>

#include "core/audit/formula.h"
#include "core/audit/found_timer.h"
#include "core/audit/process_facts.h"

namespace syncscope::trace {

struct UseId {
  std::uint32_t timer = 0;
  std::uint32_t use = 0;
};

/// What a printed number may be made of: one timer, or the timers that one piece of code makes for
/// several callers.
struct ReadingSource {
  std::vector<UseId> uses;
  Readings readings;  ///< One for each use.
  double cost = 0;    ///< See Fit.
  // Of its matches so far.
  double weight = 0;
  std::set<std::size_t> lines;  ///< Where they begin.
  std::set<std::tuple<std::size_t, std::size_t, Statistic, double, double>> printed;
};

/// A process's sources, and the work in their uses.
class ReadingSources {
 public:
  ReadingSources(const std::vector<FoundTimer>& timers, const ProcessFacts& facts,
                 const std::vector<ThreadQueue>& queues);
  ReadingSources(const ReadingSources&) = delete;
  ReadingSources& operator=(const ReadingSources&) = delete;
  ~ReadingSources() = default;

  /// Those that have a reading by then, the likeliest first. Each has its cost for the timers that
  /// ended since, and that are not printed yet.
  std::vector<std::pair<ReadingSource*, double>> at(Time time);

  const Use& use_of(UseId id) const { return timers_[id.timer].uses[id.use]; }
  std::span<const Queued> work_of(UseId id) const;
  /// Two reads that follow each other at once make timers that no digits tell apart, and that need
  /// not be; nor do the callers of one piece of code.
  bool are_alike(std::span<const UseId> a, std::span<const UseId> b) const;
  /// Whether the count of some kernel in it, or of all, is a multiple of that.
  bool divides_some_work(UseId id, double divisor) const;

 private:
  void add(const std::vector<std::uint32_t>& members, double cost);
  double repeats_in(UseId id);

  const std::vector<FoundTimer>& timers_;
  const ProcessFacts& facts_;
  const std::vector<ThreadQueue>& queues_;
  std::deque<ReadingSource> sources_;
  std::map<std::pair<const Queued*, std::size_t>, double> repeats_;
  std::ptrdiff_t launches_left_ =
      20'000'000;  ///< To be counted, since timers that nest hold them many times.
};

}  // namespace syncscope::trace
