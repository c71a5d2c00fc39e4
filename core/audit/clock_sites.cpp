#include "core/audit/clock_sites.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/trace/callers.h"

namespace syncscope::trace {
namespace {

constexpr std::size_t kMostSitesOfAClock = 1024;

bool holds_for_most(const SiteReads& site, bool Read::*flag) {
  return 2 * std::ranges::count_if(site.reads, flag) >= std::ssize(site.reads);
}

/// Sites that read again and again with no CUDA call between, and those that set their limits.
std::set<SiteId> polling_sites(const ThreadQueue& queue, const std::vector<const Read*>& reads) {
  constexpr std::size_t kPollingRun = 8;
  const auto is_idle = [&](std::size_t from, std::size_t to) {
    return queue.calls_between(reads[from]->at, reads[to]->at).empty();
  };
  std::set<SiteId> polling;
  for (std::size_t first = 0, next = 1; first < reads.size(); first = next++) {
    while (next < reads.size() && reads[next]->site == reads[first]->site && is_idle(first, next))
      ++next;
    if (next - first < kPollingRun) continue;
    polling.insert(reads[first]->site);
    if (first > 0 && !reads[first - 1]->is_spent && is_idle(first - 1, first))
      polling.insert(reads[first - 1]->site);
  }
  return polling;
}

/// In the order of their first reads.
std::vector<SiteReads> sites_of_clock(const ThreadQueue& queue,
                                      const std::vector<const Read*>& reads,
                                      const std::vector<Site>& own_frames) {
  const std::set<SiteId> polling = polling_sites(queue, reads);
  std::vector<SiteReads> sites;
  std::map<SiteId, std::size_t> indices;
  // A macro puts both ends of a timer on one line, so sites that follow each other there are
  // counted.
  std::map<std::pair<Site, int>, std::size_t> in_source;
  std::pair<Site, int> latest;
  for (const Read* read : reads) {
    if (polling.contains(read->site)) continue;
    auto known = indices.find(read->site);
    if (known == indices.end()) {
      if (sites.size() == kMostSitesOfAClock) continue;
      const Site lines = source_lines_of(own_frames[read->site]);
      latest = {lines, lines == latest.first ? latest.second + 1 : 0};
      const auto [same, is_new] = in_source.emplace(latest, sites.size());
      if (is_new) sites.push_back({&own_frames[read->site]});
      known = indices.emplace(read->site, same->second).first;
    }
    sites[known->second].reads.push_back(read);
  }
  std::erase_if(sites, [](const auto& site) { return holds_for_most(site, &Read::is_no_timer); });
  for (SiteReads& site : sites) site.is_spent = holds_for_most(site, &Read::is_spent);
  return sites;
}

}  // namespace

std::vector<ClockSites> clock_sites(const std::vector<ThreadQueue>& queues,
                                    const std::vector<Site>& own_frames,
                                    const std::set<SiteId>& used) {
  std::vector<ClockSites> found;
  for (std::size_t thread = 0; thread < queues.size(); ++thread) {
    std::map<wire::Clock, std::vector<const Read*>> clocks;
    for (const Read& read : queues[thread].thread().reads) {
      if (!own_frames[read.site].empty() && read.clock < wire::Clock::profile_on &&
          !used.contains(read.site))
        clocks[read.clock].push_back(&read);
    }
    for (const auto& [clock, reads] : clocks)
      found.push_back({thread, sites_of_clock(queues[thread], reads, own_frames)});
  }
  return found;
}

}  // namespace syncscope::trace
