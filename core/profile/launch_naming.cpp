#include "core/profile/launch_naming.h"

#include <algorithm>

namespace syncscope::trace {
namespace {

/// The stack of a script's allocation on the thread of a backward pass ends inside the framework.
void replace_native_sites(const ProcessTrace& process, CallSequence& sequence) {
  for (SequencedCall& one : sequence.calls) {
    const Site& site = process.sites[one.site];
    if (!site.empty() && site.front().module != 0 && one.previous != kNoCall)
      one.site = sequence.calls[one.previous].site;
  }
}

}  // namespace

void LaunchNamer::name(const ProcessTrace& process, CallSequence& sequence) {
  const auto is_annotated = [](const SequencedCall& one) { return one.call->is_annotated; };
  if (by_kind_.empty() && std::ranges::none_of(sequence.calls, is_annotated)) return;
  std::vector<std::vector<Launch>> threads(process.threads.size());
  for (SequencedCall& one : sequence.calls) {
    if (one.pieces == 0) continue;
    const Work& work = *sequence.pieces[one.first_piece];
    const Site& site = process.sites[one.site];
    if (!site.empty() && site.front().module != 0) one.site = 0;
    threads[one.thread].push_back(
        {std::uint64_t{one.call->name + 1} << 32 | work.name, work.shape, &one});
  }
  for (const std::vector<Launch>& launches : threads) learn(launches);
  for (const std::vector<Launch>& launches : threads) name_thread(launches);
  replace_native_sites(process, sequence);
}

void LaunchNamer::learn(std::span<const Launch> launches) {
  for (const Launch& launch : launches) {
    if (!launch.call->call->is_annotated) {
      end_run();
      continue;
    }
    by_kind_[launch.kind].push_back(annotated_.size());
    annotated_.push_back({launch.kind, launch.shape, launch.call->site, launch.call->origin});
  }
  end_run();
}

/// A short loop is annotated for only a few turns. More are added, or any longer run of the same
/// kernels would match it better.
void LaunchNamer::end_run() {
  constexpr std::ptrdiff_t kEnough = 256;
  const std::ptrdiff_t length =
      std::ranges::find(annotated_.rbegin(), annotated_.rend(), 0, &Annotated::kind) -
      annotated_.rbegin();
  if (length == 0) return;
  for (std::ptrdiff_t period = 1; length < kEnough && 4 * period <= length; ++period) {
    const auto last = annotated_.rbegin();
    if (!std::equal(last, last + length / 2, last + period)) continue;
    for (std::ptrdiff_t i = length; i < kEnough; ++i)
      annotated_.push_back(annotated_.end()[-period]);
    break;
  }
  annotated_.emplace_back();
}

void LaunchNamer::name_thread(std::span<const Launch> launches) {
  std::size_t previous_end = 0;
  for (std::size_t at = 0; at < launches.size();) {
    if (launches[at].call->call->is_annotated) {
      previous_end = 0;
      ++at;
      continue;
    }
    Match& match = successors_[{previous_end, launches[at].kind, launches[at].call->site}];
    if (previous_end == 0 || match.length == 0 ||
        length_from(match.start, launches.subspan(at)) != match.length)
      match = best_match(launches, at);
    for (std::size_t i = 0; i < match.length; ++i) {
      const Annotated& source = annotated_[match.start + i];
      const Launch& launch = launches[at + i];
      launch.call->site = source.site;
      launch.call->origin = source.origin;
      launch.call->has_shapes = launch.shape == source.shape;
    }
    previous_end = match.start + match.length;
    at += std::max<std::size_t>(match.length, 1);
  }
}

/// A launch whose line was checked matches only launches from that line.
std::size_t LaunchNamer::length_from(std::size_t start, std::span<const Launch> launches) const {
  std::size_t length = 0;
  for (const Launch& launch : launches) {
    const Annotated& source = annotated_[start + length];
    if (source.kind != launch.kind || launch.call->call->is_annotated ||
        (launch.call->site != 0 && launch.call->site != source.site))
      break;
    ++length;
  }
  return length;
}

LaunchNamer::Match LaunchNamer::best_match(std::span<const Launch> launches, std::size_t at) const {
  constexpr std::size_t kMostCandidates = 2048;
  constexpr std::size_t kLongestLookBack = 256;
  const auto found = by_kind_.find(launches[at].kind);
  if (found == by_kind_.end()) return {};
  Match best;
  std::size_t best_score = 0;
  for (const std::size_t start :
       std::span(found->second).last(std::min(found->second.size(), kMostCandidates))) {
    const std::size_t length = length_from(start, launches.subspan(at));
    std::size_t before = 0;
    for (; before < std::min(at, kLongestLookBack); ++before) {
      const Annotated& source = annotated_[start - 1 - before];
      const Launch& named = launches[at - 1 - before];
      if (source.kind != named.kind || source.site != named.call->site ||
          source.origin != named.call->origin)
        break;
    }
    // Of two that are as good, the later is from a warmer step.
    const std::size_t score = length + before + (before > 0 ? 1 : 0);
    if (length == 0 || score < best_score) continue;
    best = {start, length};
    best_score = score;
  }
  return best;
}

}  // namespace syncscope::trace
