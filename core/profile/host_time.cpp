#include "core/profile/host_time.h"

#include <algorithm>

namespace syncscope::trace {
namespace {

HostActivity activity_of(const Call& call, const Work* work) {
  const bool is_pageable = work && (work->kind == WorkKind::pageable_upload ||
                                    work->kind == WorkKind::pageable_download);
  if (call.kind == CallKind::load || call.kind == CallKind::graph_build || call.loads_code)
    return HostActivity::compiling;
  if (call.kind == CallKind::allocation) return HostActivity::allocating;
  return call.kind == CallKind::wait || call.kind == CallKind::copy || is_pageable
             ? HostActivity::synchronising
             : HostActivity::launching;
}

/// Such a range may be all that another profiler's trace says of a pause.
RangeId range_in_middle(const ThreadTrace& thread, const SequencedCall& one) {
  const auto later = std::ranges::upper_bound(thread.ranges, one.quiet_since + one.silence() / 2,
                                              {}, &RangeChange::at);
  return later == thread.ranges.begin() ? 0 : later[-1].range;
}

}  // namespace

HostTime::HostTime(const ProcessTrace& process, const CallSequence& sequence, HostPlaces& places)
    : sequence_(sequence), queued_(places.of_call(HostActivity::ahead, 0)) {
  place_calls(places);
  share_pauses(process, places);
}

void HostTime::place_calls(HostPlaces& places) {
  sites_.reserve(sequence_.size());
  calls_.reserve(sequence_.size());
  for (const SequencedCall& one : sequence_.calls) {
    const SiteId site = sites_.emplace_back(
        one.site == 0 && one.previous != kNoCall ? sites_[one.previous] : one.site);
    const HostActivity activity =
        activity_of(*one.call, one.pieces == 1 ? sequence_.pieces[one.first_piece] : nullptr);
    const PlaceId launch = places.of_launch(site);
    const NameId name = activity == HostActivity::compiling ? 0 : one.call->name;
    calls_.push_back({launch, activity == HostActivity::launching
                                  ? launch
                                  : places.of_call(activity, site, name)});
  }
}

void HostTime::share_pauses(const ProcessTrace& process, HostPlaces& places) {
  // A short pause is seldom sampled, but it recurs between the same two calls.
  std::map<std::pair<SiteId, SiteId>, std::map<PlaceId, Time>> pooled;
  const auto neighbours = [&](CallIndex index) {
    return std::pair(sites_[sequence_.calls[index].previous], sites_[index]);
  };
  for (CallIndex index = 0; index < sequence_.size(); ++index) {
    const SequencedCall& one = sequence_.calls[index];
    if (one.silence() < kPause) continue;
    std::vector<Share>& shares = pauses_[index];
    auto sample = std::ranges::upper_bound(process.samples, one.quiet_since, {}, &HostSample::at);
    for (; sample != process.samples.end() && sample->at <= one.call->start; ++sample) {
      // Code that holds the interpreter's lock is sampled only as it ends.
      const PlaceId place = places.of_sample(sample->site);
      if (shares.empty() || shares.back().place != place) shares.push_back({place});
      shares.back().end = sample->at;
    }
    if (!shares.empty()) shares.back().end = one.call->start;
    for (Time from = one.quiet_since; const Share& share : shares)
      pooled[neighbours(index)][share.place] += share.end - std::exchange(from, share.end);
  }
  for (auto& [index, shares] : pauses_) {
    const SequencedCall& one = sequence_.calls[index];
    if (!shares.empty()) continue;
    const std::map<PlaceId, Time>& alike = pooled[neighbours(index)];
    Duration whole{};
    for (const auto& [place, time] : alike) whole += time;
    for (Duration so_far{}; const auto& [place, time] : alike)
      shares.push_back({place, one.quiet_since + std::chrono::round<Time>((so_far += time) / whole *
                                                                          one.silence())});
    if (shares.empty())
      shares.push_back({unsampled_place(process, index, places), one.call->start});
  }
}

/// A compiler shows as a pause before a module is loaded by hand, and a library that has loaded
/// code goes on to set itself up.
PlaceId HostTime::unsampled_place(const ProcessTrace& process, CallIndex index,
                                  HostPlaces& places) const {
  const SequencedCall& one = sequence_.calls[index];
  if (process.names[one.call->name].starts_with("cuModuleLoad") ||
      sequence_.calls[one.previous].call->kind == CallKind::load)
    return places.of_call(HostActivity::compiling, sites_[index]);
  const RangeId range = range_in_middle(process.threads[sequence_.main_thread], one);
  return places.before_call(sites_[index], process.names[process.ranges[range].name]);
}

}  // namespace syncscope::trace
