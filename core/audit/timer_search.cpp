#include "core/audit/timer_search.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "core/audit/event_timers.h"
#include "core/audit/read_pairs.h"
#include "core/audit/script_timers.h"
#include "core/audit/subtracted_timers.h"
#include "core/trace/callers.h"

namespace syncscope::trace {
namespace {

/// A package first times the work to learn how often to repeat it, and reports only its last timer.
void set_estimates_aside(std::vector<FoundTimer>& timers) {
  std::map<std::pair<std::size_t, Site>, Time> last;
  for (const FoundTimer& timer : timers) {
    if (!timer.is_in_library || timer.is_candidate) continue;
    Time& start = last[{timer.thread, timer.open}];
    start = std::max(start, timer.uses.front().from);
  }
  for (FoundTimer& timer : timers) {
    if (!timer.is_in_library || timer.uses.front().from >= last[{timer.thread, timer.open}])
      continue;
    timer.is_candidate = true;
    timer.cost = 2;
  }
}

/// The bars whose own times the program did not print.
void add_progress_bars(const ProcessTrace& process, std::size_t thread,
                       std::vector<FoundTimer>& timers) {
  for (FoundTimer& bar : progress_bars(process, thread)) {
    const auto is_it = [&](const FoundTimer& timer) {
      return !timer.is_candidate && timer.means == TimerSource::progress_bar &&
             timer.open == bar.open;
    };
    if (std::ranges::none_of(timers, is_it)) timers.push_back(std::move(bar));
  }
}

}  // namespace

std::vector<Site> timing_sites(const ProcessTrace& process) {
  std::vector<Site> own_frames;
  own_frames.reserve(process.sites.size());
  for (SiteId site = 0; site < process.sites.size(); ++site)
    own_frames.push_back(clock_read_frames(process, site));
  return own_frames;
}

ProgramTimers find_timers(const ProcessFacts& facts, const std::vector<ThreadQueue>& queues,
                          const std::vector<Site>& own_frames, const PrintedNumbers& printed) {
  const ProcessTrace& process = facts.process();
  ProgramTimers found{event_timers(process)};
  const auto add = [&](std::vector<FoundTimer> more) {
    std::ranges::move(more, std::back_inserter(found.timers));
  };
  std::set<SiteId> subtracted;
  for (std::size_t thread = 0; thread < queues.size(); ++thread) {
    add(subtracted_timers(process, thread, own_frames, subtracted));
    add(profiles(process, queues[thread], thread));
  }
  set_estimates_aside(found.timers);
  const std::vector<ClockSites> clocks = clock_sites(queues, own_frames, subtracted);
  if (!printed.series.empty()) add(candidate_pairs(process, clocks));
  found.printed = match_printed(printed, found.timers, facts, queues);
  InferredTimers inferred = inferred_timers(process, queues, clocks, found.timers);
  add(std::move(inferred.timers));
  found.unpaired = std::move(inferred.unpaired);
  for (std::size_t thread = 0; thread < queues.size(); ++thread)
    add_progress_bars(process, thread, found.timers);
  return found;
}

}  // namespace syncscope::trace
