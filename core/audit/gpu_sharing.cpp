#include "core/audit/gpu_sharing.h"

#include <algorithm>

#include "core/trace/callers.h"

namespace syncscope::trace {
namespace {

Time first_call_of(const ProcessTrace* process) {
  Time first = Time::max();
  for (const ThreadTrace& thread : process->threads) {
    if (!thread.calls.empty()) first = std::min(first, thread.calls.front().start);
  }
  return first;
}

BusyTime kernels_of(const std::vector<const ProcessTrace*>& processes) {
  std::vector<BusyTime::Stretch> kernels;
  for (const ProcessTrace* process : processes) {
    for (const Work& work : process->work) {
      if (work.has_ended() && work.kind == WorkKind::kernel)
        kernels.push_back({work.start, work.end});
    }
  }
  return BusyTime(std::move(kernels));
}

}  // namespace

GpuSharing::GpuSharing(const Trace& trace, const ProcessTrace& process,
                       std::span<const GpuSample> samples)
    : uuid_(process.device_uuid) {
  std::vector<const ProcessTrace*> neighbours;
  std::vector<const ProcessTrace*> ranks;
  std::vector<const ProcessTrace*> others;
  for (const ProcessTrace& other : trace.processes) {
    // One with no work has named no GPU, and may have a context on any.
    if (other.device_uuid.empty() || other.device_uuid == uuid_) neighbours.push_back(&other);
    if (&other == &process || uuid_.empty() || other.device_uuid != uuid_) continue;
    (own_sources(other) == own_sources(process) ? ranks : others).push_back(&other);
  }
  ranks_ = kernels_of(ranks);
  others_ = kernels_of(others);
  if (!samples.empty()) read_samples(trace, neighbours, samples);
}

void GpuSharing::read_samples(const Trace& trace,
                              const std::vector<const ProcessTrace*>& neighbours,
                              std::span<const GpuSample> samples) {
  constexpr Duration kShortestPeriod = std::chrono::milliseconds(160);
  constexpr double kNoticeable = 0.1;
  const BusyTime own = kernels_of(neighbours);
  std::vector<Time> starts;
  std::ranges::transform(neighbours, std::back_inserter(starts), first_call_of);
  // A container may hide all processes. Work that outlasts the period is then the only sign.
  const bool hides_processes = std::ranges::none_of(
      samples, [](const GpuSample& sample) { return sample.use.processes > 0; });
  for (const auto& [at, use] : samples) {
    if (use.uuid != uuid_) continue;
    const double ours = own.within({at - kLongestGpuPeriod, at}) / kShortestPeriod;
    const bool is_busy = use.busy - ours >= kNoticeable;
    const auto started =
        std::ranges::count_if(starts, [at = at](Time start) { return start <= at; });
    if (hides_processes ? !is_busy || at < trace.began + kLongestGpuPeriod
                        : use.processes <= started)
      continue;
    with_outsiders_.push_back(at);
    if (is_busy) outsiders_ = Sharing::busy;
    if (use.busy < kNoticeable && outsiders_ == Sharing::unknown) outsiders_ = Sharing::none;
  }
  if (hides_processes && outsiders_ == Sharing::busy) with_outsiders_.push_back(Time::max());
}

Sharing GpuSharing::during(Time from, Time to) const {
  constexpr Time kNear = std::chrono::milliseconds(500);
  const auto sample = std::ranges::lower_bound(with_outsiders_, from - kNear);
  const bool is_near =
      sample != with_outsiders_.end() && (*sample <= to + kNear || *sample == Time::max());
  const Sharing outsiders = is_near ? outsiders_ : Sharing::none;
  if (5 * others_.within({from, to}) > to - from) return Sharing::busy;
  return std::max(outsiders,
                  5 * ranks_.within({from, to}) > to - from ? Sharing::ranks : Sharing::none);
}

}  // namespace syncscope::trace
