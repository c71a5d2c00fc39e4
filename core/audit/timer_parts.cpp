#include "core/audit/timer_parts.h"

#include <algorithm>

#include "core/audit/timer_symptoms.h"
#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/statistics/coverage.h"

namespace syncscope::trace {
namespace {

/// Some work within a window, by name. Where pieces overlap, the time goes to the one that began
/// first.
class WorkShares {
 public:
  WorkShares(const ProcessTrace& process, std::span<const Work* const> by_start, Window window) {
    Coverage<Time> busy;
    for (const Work* work : by_start) {
      const Time before = busy.length();
      busy.add(std::clamp(work->start, window.from, window.to),
               std::clamp(work->end, window.from, window.to));
      times_[{work->kind == WorkKind::kernel ? PartKind::kernel : PartKind::copy,
              &process.names[work->name]}] += busy.length() - before;
    }
    length = busy.length();
  }

  /// The longest few by name, and the other kernels together.
  void add_to(std::vector<TimerPart>& parts, double scale, bool is_after_stop) const {
    constexpr std::size_t kNamedKernels = 3;
    std::map<std::pair<PartKind, std::string>, Duration> named;
    for (const auto& [key, time] : times_) {
      if (time > Time{}) named[{key.first, abridged(telling_name(*key.second))}] += scale * time;
    }
    std::vector<TimerPart> own;
    own.reserve(named.size());
    for (const auto& [key, time] : named)
      own.push_back({key.first, key.second, time, is_after_stop});
    std::ranges::stable_sort(
        own, {}, [](const TimerPart& part) { return std::pair(part.kind, -part.time); });
    const auto kernels = std::ranges::count(own, PartKind::kernel, &TimerPart::kind);
    if (static_cast<std::size_t>(kernels) > kNamedKernels + 1) {
      const auto others = own.begin() + kNamedKernels;
      others->name =
          format_plural(static_cast<std::size_t>(kernels) - kNamedKernels, "other kernel");
      for (auto one = others + 1; one != own.begin() + kernels; ++one) others->time += one->time;
      own.erase(others + 1, own.begin() + kernels);
    }
    parts.insert(parts.end(), own.begin(), own.end());
  }

  Time length{};

 private:
  std::map<std::pair<PartKind, const std::string*>, Time> times_;
};

/// While the host waited, and none of its own work ran.
Duration waited_for_nothing(std::span<const Work* const> by_start,
                            std::span<const Call* const> waits) {
  Coverage<Time> work;
  std::vector<std::pair<Time, Time>> stretches;
  for (const Work* one : by_start) {
    work.add(one->start, one->end);
    stretches.emplace_back(one->start, one->end);
  }
  for (const Call* wait : waits) stretches.emplace_back(wait->start, wait->end);
  std::ranges::sort(stretches);
  Coverage<Time> either;
  for (const auto& [from, to] : stretches) either.add(from, to);
  return either.length() - work.length();
}

/// A large download that ends a timer needs memory on the host, and often a second copy there.
Duration host_time_of_download(const ProcessTrace& process, std::span<const Work* const> by_start,
                               Time stop) {
  if (by_start.size() < 2) return {};
  const Work& last = *by_start.back();
  if (process.names[last.name] != "copy to host" || last.bytes < Bytes{kMi}) return {};
  return stop - by_start[by_start.size() - 2]->end - (last.end - last.start);
}

}  // namespace

std::vector<TimerPart> parts_of(const ProcessFacts& facts, const Measurement& timed,
                                std::span<const Queued* const> queued,
                                std::span<const Call* const> waits, const Work* earlier) {
  std::vector<const Work*> work;
  for (const Queued* one : queued)
    std::ranges::copy(facts.work_of(*one->call), std::back_inserter(work));
  std::ranges::sort(work, {}, &Work::start);
  const bool is_events = timed.means == TimerSource::events;
  const Time stop = timed.start + std::chrono::round<Time>(timed.length);
  // Events read no less than the work that they see. The GPU's clock is a little off the host's.
  const Time seen_until = is_events && !leaves_work_out(timed) ? Time::max()
                          : is_events                          ? Time{}
                          : timed.overhang > Duration{}        ? stop
                                                               : Time::max();
  const WorkShares inside(facts.process(), work, {Time{}, seen_until});
  std::vector<TimerPart> parts;
  Duration left = timed.is_unread ? Duration{} : timed.length;
  const auto take = [&](PartKind kind, const char* name, Duration time) {
    time = std::clamp(time, Duration{}, left);
    if (time > Duration{}) parts.push_back({kind, name, time});
    left -= time;
    return time;
  };
  take(PartKind::start_up, "tuning", timed.tuning);
  // Of the kernels that ran, those of the tuning are counted already.
  const Duration own = std::min<Duration>(inside.length, left);
  left -= own;
  take(PartKind::start_up, "start-up", timed.start_up - timed.tuning);
  Duration behind{};
  if (earlier && !is_events && !waits.empty()) {
    for (const Call* wait : waits)
      behind += std::max(std::min(wait->end, earlier->end) - wait->start, Time{});
  }
  behind =
      take(PartKind::earlier_work, "waiting for earlier work", std::max(behind, timed.backlog));
  take(PartKind::allocation, "allocation", timed.allocation);
  const Duration idle = is_events ? left : std::min(waited_for_nothing(work, waits) - behind, left);
  const Duration host = left - std::max(idle, Duration{});
  const Duration staging =
      is_events ? Duration{}
                : take(PartKind::copy, "copy to host, the host's part",
                       std::min(host, host_time_of_download(facts.process(), work, stop)));
  take(PartKind::host, "host work", host - staging);
  if (own > Duration{}) inside.add_to(parts, own / inside.length, false);
  take(PartKind::idle, "GPU idle", left);
  WorkShares(facts.process(), work, {seen_until, Time::max()}).add_to(parts, 1, true);
  return parts;
}

}  // namespace syncscope::trace
