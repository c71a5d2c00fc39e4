#include "core/audit/subtracted_timers.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/trace/callers.h"
#include "core/trace/libraries.h"

namespace syncscope::trace {
namespace {

/// Finds a read by the value that a script got.
class ReadsByValue {
 public:
  explicit ReadsByValue(const ThreadTrace& thread) {
    for (const Read& read : thread.reads) {
      const bool is_date = read.clock == wire::Clock::date;
      if (read.site != 0)
        reads_.emplace_back(is_date, is_date ? read.value % std::chrono::seconds(1) : read.value,
                            read.at, &read);
    }
    std::ranges::sort(reads_);
  }

  /// The latest one before then, or null.
  const Read* find(bool is_date, Time value, Time before) const {
    const auto later =
        std::ranges::lower_bound(reads_, Entry{is_date, value, before + Time{1}, nullptr});
    if (later == reads_.begin()) return nullptr;
    const auto& [found_date, found_value, at, read] = *(later - 1);
    return found_date == is_date && found_value == value ? read : nullptr;
  }

 private:
  using Entry = std::tuple<bool, Time, Time, const Read*>;
  std::vector<Entry> reads_;
};

struct SubtractedPair {
  const Read* open;
  const Read* close;
  const Subtraction* made;
};

/// By the site that stops them, the instruction, and which of its results for that read they are.
using SubtractedPairs =
    std::map<std::tuple<SiteId, std::uint32_t, int>, std::vector<SubtractedPair>>;

SubtractedPairs subtracted_pairs(const ThreadTrace& thread) {
  const ReadsByValue reads(thread);
  SubtractedPairs pairs;
  std::set<std::pair<const Read*, const Read*>> seen;
  std::map<std::pair<const Read*, std::uint32_t>, int> results;
  for (const Subtraction& made : thread.subtractions) {
    const bool is_date = made.clock == wire::Clock::date;
    const Read* close = reads.find(is_date, made.minuend, made.at);
    const Read* open =
        close ? reads.find(is_date, made.subtrahend,
                           made.minuend == made.subtrahend ? close->at - Time{1} : made.at)
              : nullptr;
    if (!open || open == close || open->clock != close->clock) continue;
    if (close < open) std::swap(open, close);
    if (seen.emplace(open, close).second)
      pairs[{close->site, made.instruction, results[{close, made.instruction}]++}].push_back(
          {open, close, &made});
  }
  return pairs;
}

/// A loop's first turn often starts at a line of its own, before the loop.
const Read& usual_start(const std::vector<SubtractedPair>& pairs) {
  std::map<SiteId, std::size_t> counts;
  const Read* usual = pairs.front().open;
  for (const SubtractedPair& pair : pairs) {
    if (++counts[pair.open->site] >= counts[usual->site]) usual = pair.open;
  }
  return *usual;
}

/// One start with many stops is a time limit or a total so far.
bool runs_on(const std::vector<SubtractedPair>& pairs) {
  std::set<const Read*> starts;
  for (const SubtractedPair& pair : pairs) starts.insert(pair.open);
  return pairs.size() > 2 * starts.size();
}

Deferral deferral_of(const ProcessTrace& process, const std::vector<SubtractedPair>& pairs) {
  if (std::ranges::any_of(pairs,
                          [](const SubtractedPair& pair) { return pair.made->left_unstarted; }))
    return Deferral::coroutine;
  const auto is_tracing = [&](const Frame& frame) { return is_tracing_frame(process, frame); };
  return std::ranges::any_of(process.sites[pairs.back().close->site], is_tracing)
             ? Deferral::tracing
             : Deferral::none;
}

/// A library's timer is located at the program's call, or at its own line if that is out of sight.
FoundTimer library_timer(const ProcessTrace& process, std::size_t thread, const Read& open,
                         const Read& close) {
  const auto frames_of = [&](const Read& read) {
    const Site own = own_frames_of(process, process.sites[read.site]);
    return own.empty() ? Site{process.sites[read.site].front()} : own;
  };
  FoundTimer timer = clock_timer(process, thread, open, frames_of(open), frames_of(close));
  if (is_progress_bar_frame(process, process.sites[close.site].front()))
    timer.means = TimerSource::progress_bar;
  timer.is_in_library = false;
  timer.is_candidate = true;
  timer.cost = 4;
  return timer;
}

}  // namespace

std::vector<FoundTimer> subtracted_timers(const ProcessTrace& process, std::size_t thread,
                                          const std::vector<Site>& own_frames,
                                          std::set<SiteId>& used) {
  std::vector<FoundTimer> timers;
  for (auto& [key, pairs] : subtracted_pairs(process.threads[thread])) {
    std::ranges::stable_sort(pairs, {}, &SubtractedPair::close);
    const Read& open = usual_start(pairs);
    const Read& close = *pairs.front().close;
    if (process.sites[open.site].empty() || process.sites[close.site].empty()) continue;
    const bool is_own = !own_frames[open.site].empty() && !own_frames[close.site].empty();
    FoundTimer& timer = timers.emplace_back(
        is_own ? clock_timer(process, thread, open, own_frames[open.site], own_frames[close.site])
               : library_timer(process, thread, open, close));
    if (is_own) timer.deferral = deferral_of(process, pairs);
    timer.is_candidate = timer.is_candidate || runs_on(pairs);
    for (const auto& [from, to, made] : pairs) {
      Use& use = timer.uses.emplace_back(use_between(*from, *to));
      if (made->clock != wire::Clock::date) use.read = made->difference;
      used.insert({from->site, to->site});
    }
  }
  return timers;
}

}  // namespace syncscope::trace
