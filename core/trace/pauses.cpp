#include "core/trace/pauses.h"

#include <algorithm>

namespace syncscope::trace {
namespace {

class PauseIndex {
 public:
  explicit PauseIndex(const std::vector<Pause>& pauses) : pauses_(pauses) {
    for (const Pause& pause : pauses) before_.push_back(before_.back() + pause.end - pause.start);
  }

  /// How many have begun by then.
  std::size_t count_at(Time time) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(pauses_, time, {}, &Pause::start) -
                                    pauses_.begin());
  }
  Time length_of_first(std::size_t count) const { return before_[count]; }

  void close_up(Time& time) const {
    const std::size_t count = count_at(time);
    if (count > 0 && time != Time::max())
      time = std::max(time, pauses_[count - 1].end) - before_[count];
  }

 private:
  const std::vector<Pause>& pauses_;
  std::vector<Time> before_{Time{}};
};

void close_up_work(ProcessTrace& process, const PauseIndex& index) {
  constexpr Time kSlack{wire::kPauseMargin / 2};
  const std::vector<Pause>& pauses = process.pauses;
  std::vector<Work> kept;
  for (Work work : process.work) {
    const std::size_t count = index.count_at(work.start - kSlack);
    if (count > 0 && work.start < pauses[count - 1].end - kSlack) continue;
    // A graph runs in stages between the pauses of its launch, and each has a call of ours.
    if (count > 0 && count < pauses.size() &&
        pauses[count - 1].correlation == pauses[count].correlation) {
      work.correlation = pauses[count].correlation;
      if (const NameId file = pauses[count - 1].capture; file != 0 && work.kind == WorkKind::kernel)
        process.captured.emplace(process.names[file], kept.size());
    }
    work.start -= index.length_of_first(count);
    work.end -= index.length_of_first(count);
    kept.push_back(work);
  }
  process.work = std::move(kept);
}

}  // namespace

void leave_out_pauses(ProcessTrace& process) {
  if (process.pauses.empty()) return;
  std::ranges::sort(process.pauses, {}, &Pause::start);
  for (Time free_from{}; Pause & pause : process.pauses) {
    pause.start = std::max(pause.start, free_from);
    free_from = pause.end = std::max(pause.start, pause.end);
  }
  const PauseIndex index(process.pauses);
  close_up_work(process, index);
  for (ThreadTrace& thread : process.threads) {
    for (Read& read : thread.reads) index.close_up(read.at);
    for (RangeChange& change : thread.ranges) index.close_up(change.at);
    for (Call& call : thread.calls) {
      index.close_up(call.start);
      index.close_up(call.end);
    }
  }
  for (HostSample& sample : process.samples) index.close_up(sample.at);
  for (Window& window : process.marked) {
    index.close_up(window.from);
    index.close_up(window.to);
  }
  index.close_up(process.cut_at);
  index.close_up(process.device_launches_from);
}

Time without_pauses(const ProcessTrace& process, Time by_clock) {
  PauseIndex(process.pauses).close_up(by_clock);
  return by_clock;
}

Time by_the_clock(const ProcessTrace& process, Time time) {
  for (const Pause& pause : process.pauses) {
    if (time >= pause.start) time += pause.end - pause.start;
  }
  return time;
}

}  // namespace syncscope::trace
