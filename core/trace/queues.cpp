#include "core/trace/queues.h"

#include <algorithm>
#include <map>

#include "core/model/cuda_errors.h"

namespace syncscope::trace {
namespace {

Time queued_at(const Queued& queued) { return queued.call->start; }

template <class Item, class Start>
std::span<const Item> starting_between(const std::vector<Item>& items, Time from, Time to,
                                       Start start) {
  const auto first = std::ranges::lower_bound(items, from, {}, start);
  return {first, std::ranges::lower_bound(first, items.end(), to, {}, start)};
}

Queued summary_of(const Call& call, std::span<const Work* const> work, const Queued& previous) {
  Queued queued{&call, work.front(), work.front()->start, previous.last_kernel};
  for (const Work* piece : work) {
    queued.start = std::min(queued.start, piece->start);
    if (queued.last->has_ended() && (!piece->has_ended() || piece->end > queued.last->end))
      queued.last = piece;
    if (piece->kind != WorkKind::kernel) continue;
    queued.has_kernel = true;
    if (!queued.last_kernel || piece->end > queued.last_kernel->end) queued.last_kernel = piece;
  }
  queued.kernel_calls = previous.kernel_calls + (queued.has_kernel ? 1 : 0);
  const bool is_outlasted = previous.last_work && previous.last_work->end > queued.last->end;
  queued.last_work = is_outlasted ? previous.last_work : queued.last;
  return queued;
}

/// Tells the launches that ran from those that put nothing on the GPU.
class LaunchesThatRan {
 public:
  explicit LaunchesThatRan(const ProcessTrace& process) : process_(process) {
    for (const ThreadTrace& thread : process.threads) {
      for (const Call& call : thread.calls) {
        if (call.kind == CallKind::capture_begin && call.error == 0) ++captures_[call.start];
        if (call.kind == CallKind::capture_end) --captures_[call.end];
        has_fault_ = has_fault_ || is_kernel_fault(call.error);
      }
    }
    // A part of a trace may begin inside a capture.
    if (process.read_part && !captures_.empty() && captures_.begin()->second < 0)
      captures_[Time::min()] = 1;
    for (int open = 0; auto& [time, change] : captures_) change = open = std::max(open + change, 0);
  }

  /// After a kernel's fault, which is a finding of its own, launches may succeed and never run.
  bool has_fault() const { return has_fault_; }

  bool includes(const Call& call) const {
    if (call.kind != CallKind::launch || call.error != 0) return false;
    // Any thread may launch into a capture, and which stream it used is not recorded.
    const auto later = captures_.upper_bound(call.start);
    if (later != captures_.begin() && std::prev(later)->second > 0) return false;
    // A graph may hold no kernel or copy.
    return process_.names[call.name].find("Graph") == std::string::npos ||
           !process_.notices.contains(Notice::finished) ||
           process_.notices.contains(Notice::work_lost);
  }

 private:
  const ProcessTrace& process_;
  std::map<Time, int> captures_;  ///< How many are open from each time on.
  bool has_fault_ = false;
};

}  // namespace

WorkByCall::WorkByCall(const std::vector<Work>& work) : taken_(work.size()) {
  sorted_.reserve(work.size());
  for (const Work& piece : work) sorted_.push_back(&piece);
  if (!std::ranges::is_sorted(work, {}, &Work::correlation))
    std::ranges::stable_sort(sorted_, {}, &Work::correlation);
}

std::span<const Work* const> WorkByCall::take(const Call& call) {
  if (call.kind > CallKind::fill) return {};
  const auto is_its = [&](std::size_t index) {
    return index < sorted_.size() && sorted_[index]->correlation == call.correlation;
  };
  if (!is_its(next_))
    next_ = static_cast<std::size_t>(
        std::ranges::lower_bound(sorted_, call.correlation, {}, &Work::correlation) -
        sorted_.begin());
  const std::size_t first = next_;
  while (is_its(next_)) ++next_;
  if (first == next_ || taken_[first]) return {};
  taken_[first] = true;
  return std::span(sorted_).subspan(first, next_ - first);
}

std::span<const Call> ThreadQueue::calls_between(Time from, Time to) const {
  return starting_between(thread_->calls, from, to, &Call::start);
}

std::span<const Queued> ThreadQueue::queued_between(Time from, Time to) const {
  return starting_between(queued_, from, to, queued_at);
}

std::span<const Read> ThreadQueue::reads_between(Time from, Time to) const {
  return starting_between(thread_->reads, from, to, &Read::at);
}

bool ThreadQueue::launches_between(Time from, Time to) const {
  const std::span<const Queued> queued = queued_between(from, to);
  return !queued.empty() &&
         (queued.front().has_kernel || queued.back().kernel_calls > queued.front().kernel_calls);
}

const Work* ThreadQueue::pending_at(Time time) const {
  const std::span<const Queued> before = queued_between(Time::min(), time);
  const Work* const kernel = before.empty() ? nullptr : before.back().last_kernel;
  return kernel && kernel->end > time ? kernel : nullptr;
}

const Work* ThreadQueue::pending_work_at(Time time) const {
  const std::span<const Queued> before = queued_between(Time::min(), time);
  return !before.empty() && before.back().last_work->end > time ? before.back().last_work : nullptr;
}

std::vector<ThreadQueue> thread_queues(const ProcessTrace& process) {
  WorkByCall work(process.work);
  const LaunchesThatRan launches(process);
  std::vector<ThreadQueue> queues;
  queues.reserve(process.threads.size());
  for (const ThreadTrace& thread : process.threads) {
    std::vector<Queued> queued;
    queued.reserve(thread.calls.size());
    std::vector<Time> unrecorded;
    for (const Call& call : thread.calls) {
      const auto pieces = work.take(call);
      if (!pieces.empty())
        queued.push_back(summary_of(call, pieces, queued.empty() ? Queued{} : queued.back()));
      const bool lacks_time =
          pieces.empty() ? launches.includes(call) : !queued.back().last->has_ended();
      if (lacks_time && !launches.has_fault()) unrecorded.push_back(call.start);
    }
    queues.emplace_back(thread, std::move(queued), std::move(unrecorded));
  }
  return queues;
}

}  // namespace syncscope::trace
