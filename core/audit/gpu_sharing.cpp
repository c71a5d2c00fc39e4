#include "core/audit/gpu_sharing.h"

#include <algorithm>

#include "core/trace/callers.h"

namespace syncscope::trace {
namespace {

Time first_call_of(const ProcessTrace& process) {
  Time first = Time::max();
  for (const ThreadTrace& thread : process.threads) {
    if (!thread.calls.empty()) first = std::min(first, thread.calls.front().start);
  }
  return first;
}

}  // namespace

void GpuSharing::BusyTimes::add(const ProcessTrace& process) {
  for (const Work& work : process.work) {
    if (work.has_ended() && work.kind == WorkKind::kernel)
      stretches_.emplace_back(work.start, work.end);
  }
}

void GpuSharing::BusyTimes::close() {
  std::ranges::sort(stretches_);
  Time end = Time::min();
  before_ = {Time{}};
  for (auto& [from, to] : stretches_) {
    from = std::max(from, end);
    end = to = std::max(from, to);
    before_.push_back(before_.back() + to - from);
  }
}

Time GpuSharing::BusyTimes::until(Time time) const {
  const auto later = std::ranges::upper_bound(stretches_, time, {}, &std::pair<Time, Time>::first);
  if (later == stretches_.begin()) return {};
  return before_.begin()[later - stretches_.begin()] - std::max((later - 1)->second - time, Time{});
}

GpuSharing::GpuSharing(const Trace& trace, const ProcessTrace& process,
                       std::span<const GpuSample> samples)
    : uuid_(process.device_uuid) {
  std::vector<const ProcessTrace*> neighbours;
  for (const ProcessTrace& other : trace.processes) {
    // One with no work has named no GPU, and may have a context on any.
    if (other.device_uuid.empty() || other.device_uuid == uuid_) neighbours.push_back(&other);
    if (&other == &process || uuid_.empty() || other.device_uuid != uuid_) continue;
    (own_sources(other) == own_sources(process) ? ranks_ : others_).add(other);
  }
  ranks_.close();
  others_.close();
  if (!samples.empty()) read_samples(trace, neighbours, samples);
}

void GpuSharing::read_samples(const Trace& trace,
                              const std::vector<const ProcessTrace*>& neighbours,
                              std::span<const GpuSample> samples) {
  constexpr Duration kShortestPeriod = std::chrono::milliseconds(160);
  constexpr double kNoticeable = 0.1;
  BusyTimes own;
  std::vector<Time> starts;
  for (const ProcessTrace* process : neighbours) {
    own.add(*process);
    starts.push_back(first_call_of(*process));
  }
  own.close();
  // A container may hide all processes. Work that outlasts the period is then the only sign.
  const bool hides_processes = std::ranges::none_of(
      samples, [](const GpuSample& sample) { return sample.use.processes > 0; });
  for (const auto& [at, use] : samples) {
    if (use.uuid != uuid_) continue;
    const double ours = own.between(at - kLongestGpuPeriod, at) / kShortestPeriod;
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
  if (5 * others_.between(from, to) > to - from) return Sharing::busy;
  return std::max(outsiders,
                  5 * ranks_.between(from, to) > to - from ? Sharing::ranks : Sharing::none);
}

}  // namespace syncscope::trace
