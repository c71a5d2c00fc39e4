#include "core/audit/read_pairs.h"

#include <algorithm>
#include <cmath>

namespace syncscope::trace {
namespace {

// A thread's reads lie in one array, so their addresses are in the order of their times.
const Read* latest_before(const SiteReads& site, const Read* read) {
  const auto later = std::ranges::lower_bound(site.reads, read);
  return later == site.reads.begin() ? nullptr : *(later - 1);
}

/// Each read at `close` with the latest one at `open`, or else at `first_open`.
FoundTimer pair_of_sites(const ProcessTrace& process, std::size_t thread, const SiteReads& open,
                         const SiteReads& close, const SiteReads* first_open = nullptr) {
  FoundTimer timer = clock_timer(process, thread, *open.reads.front(), *open.frames, *close.frames);
  timer.pairing = PairedBy::inference;
  // A double holds the time of day only to a quarter of a microsecond.
  if (open.reads.front()->clock == wire::Clock::wall) timer.rounding = 400;
  for (const Read* stop : close.reads) {
    const Read* start = latest_before(open, stop);
    if (first_open) start = std::max(start, latest_before(*first_open, stop));
    if (start) timer.uses.push_back(use_between(*start, *stop));
  }
  return timer;
}

/// The sites that were read before a read, the latest first.
std::vector<const SiteReads*> sites_before(const ClockSites& clock, const Read* read) {
  std::vector<std::pair<const Read*, const SiteReads*>> latest;
  for (const SiteReads& site : clock.sites) {
    if (const Read* const last = latest_before(site, read)) latest.emplace_back(last, &site);
  }
  std::ranges::sort(latest, std::greater());
  std::vector<const SiteReads*> sites;
  sites.reserve(latest.size());
  for (const auto& [last, site] : latest) sites.push_back(site);
  return sites;
}

bool is_in_script(const SiteReads& site) { return site.frames->front().module == 0; }

/// Timers mostly nest, which leaves an even number of other sites between a start and its stop.
double cost_of_pair(const SiteReads& open, const SiteReads& close, std::size_t between) {
  const auto [below_open, below_close] = depths_below_shared(*open.frames, *close.frames);
  const double apart =
      between == 0 ? 0
                   : (between % 2 == 0 ? 0.6 : 2.5) + std::log2(static_cast<double>(between)) / 2;
  // A script's subtractions are seen, so it has no other timers unless it scales or adds its reads.

  return apart + (below_open == below_close ? 0 : 1) + (is_in_script(close) ? 2 : 0);
}

void add_candidates(const ProcessTrace& process, const ClockSites& clock, const SiteReads& close,
                    std::size_t nearest, std::vector<FoundTimer>& candidates) {
  constexpr std::size_t kOutermost = 2;
  const std::vector<const SiteReads*> before = sites_before(clock, close.reads.back());
  const std::vector<const SiteReads*> before_first = sites_before(clock, close.reads.front());
  const auto add = [&](std::size_t between, const SiteReads* first_open) {
    FoundTimer& timer = candidates.emplace_back(
        pair_of_sites(process, clock.thread, *before[between], close, first_open));
    timer.is_candidate = true;
    timer.cost = cost_of_pair(*before[between], close, between) + (first_open ? 0.5 : 0);
  };
  for (std::size_t between = 0; between < before.size(); ++between) {
    if (between >= nearest && between + kOutermost < before.size()) continue;
    add(between, nullptr);
    // A loop's first turn may start at a line before the loop.
    if (!before_first.empty() && !latest_before(*before[between], close.reads.front()))
      add(between, before_first.front());
  }
}

/// A few turns may be missed: by an early return, or when the program ends.
bool take_turns(const SiteReads& open, const SiteReads& close) {
  std::set<const Read*> starts;
  for (const Read* stop : close.reads) starts.insert(latest_before(open, stop));
  starts.erase(nullptr);
  return 5 * starts.size() >= 4 * std::max(open.reads.size(), close.reads.size());
}

/// As those of a timer class are: in two functions, which are always called in this order.
bool are_start_and_stop(const std::vector<const SiteReads*>& sites, const SiteReads& open,
                        const SiteReads& close) {
  const auto [below_open, below_close] = depths_below_shared(*open.frames, *close.frames);
  const auto reads_as = [](const SiteReads& site, const SiteReads& other) {
    return site.frames->front().file == other.frames->front().file &&
           site.frames->front().line == other.frames->front().line;
  };
  const auto first = std::ranges::find_if(sites, [&](const SiteReads* site) {
    return reads_as(*site, open) || reads_as(*site, close);
  });
  return below_open > 0 && below_close > 0 && !reads_as(open, close) && reads_as(**first, open) &&
         std::ranges::count_if(sites, [&](const SiteReads* site) {
           return reads_as(*site, open);
         }) == std::ranges::count_if(sites, [&](const SiteReads* site) {
           return reads_as(*site, close);
         });
}

bool seem_one_timer(const std::vector<const SiteReads*>& sites, const SiteReads& open,
                    const SiteReads& close) {
  if (!take_turns(open, close)) return false;
  const auto is_in_step = [&](const SiteReads* site) {
    return site != &open && site != &close && (take_turns(open, *site) || take_turns(*site, close));
  };
  return are_start_and_stop(sites, open, close) ||
         (!is_in_script(open) && !open.is_spent &&
          (close.is_spent || std::ranges::none_of(sites, is_in_step)));
}

bool has_work_beside(const ThreadQueue& queue, const ClockSites& clock, const SiteReads& site) {
  const Read* const last = site.reads.back();
  const std::vector<const SiteReads*> before = sites_before(clock, last);
  return !before.empty() &&
         queue.launches_between(latest_before(*before.front(), last)->at, last->at);
}

}  // namespace

std::vector<FoundTimer> candidate_pairs(const ProcessTrace& process,
                                        const std::vector<ClockSites>& clocks) {
  constexpr std::size_t kMostUses = 2'000'000;
  std::size_t reads = 1;
  for (const ClockSites& clock : clocks) {
    for (const SiteReads& site : clock.sites) reads += site.reads.size();
  }
  const std::size_t nearest = std::clamp<std::size_t>(kMostUses / reads, 1, 16);
  std::vector<FoundTimer> candidates;
  for (const ClockSites& clock : clocks) {
    for (const SiteReads& close : clock.sites)
      add_candidates(process, clock, close, nearest, candidates);
  }
  return candidates;
}

InferredTimers inferred_timers(const ProcessTrace& process, const std::vector<ThreadQueue>& queues,
                               const std::vector<ClockSites>& clocks,
                               const std::vector<FoundTimer>& known) {
  std::set<std::pair<std::size_t, Time>> taken;
  for (const FoundTimer& timer : known) {
    if (timer.is_candidate) continue;
    for (const Use& use : timer.uses)
      taken.insert({{timer.thread, use.from}, {timer.thread, use.to}});
  }
  InferredTimers inferred;
  for (const ClockSites& clock : clocks) {
    std::vector<const SiteReads*> left;
    for (const SiteReads& site : clock.sites) {
      const auto is_taken = [&](const Read* read) {
        return taken.contains({clock.thread, read->at});
      };
      if (std::ranges::none_of(site.reads, is_taken)) left.push_back(&site);
    }
    for (auto open = left.begin(); open != left.end(); ++open) {
      const auto close = open + 1;
      if (close != left.end() && seem_one_timer(left, **open, **close)) {
        inferred.timers.push_back(pair_of_sites(process, clock.thread, **open, **close));
        ++open;
      } else if (!is_in_script(**open) && has_work_beside(queues[clock.thread], clock, **open)) {
        inferred.unpaired.push_back((*open)->frames->front());
      }
    }
  }
  return inferred;
}

}  // namespace syncscope::trace
