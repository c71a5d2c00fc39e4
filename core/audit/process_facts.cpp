#include "core/audit/process_facts.h"

#include <algorithm>
#include <utility>

#include "core/model/kernel_names.h"
#include "core/trace/callers.h"
#include "core/trace/libraries.h"

namespace syncscope::trace {
namespace {

Time length_of(const Work* work) { return work ? work->end - work->start : Time{}; }

/// Adds, for the call that ends each of a thread's captures, the longest kernel that ran in it.
void add_escapes(const ThreadQueue& queue, std::unordered_map<const Call*, const Work*>& escaped) {
  std::vector<Time> begins;
  for (const Call& call : queue.thread().calls) {
    if (call.kind == CallKind::capture_begin && call.error == 0) begins.push_back(call.start);
    if (call.kind != CallKind::capture_end || begins.empty()) continue;
    for (const Queued& queued : queue.queued_between(begins.back(), call.start)) {
      const Work*& longest = escaped[&call];
      if (queued.has_kernel && length_of(queued.last) > length_of(longest)) longest = queued.last;
    }
    begins.pop_back();
  }
}

}  // namespace

ProcessFacts::ProcessFacts(const ProcessTrace& process, const std::vector<ThreadQueue>& queues)
    : process_(process) {
  for (const Site& site : process.sites) {
    compiler_sites_.push_back(!site.empty() && is_compiler_frame(process, site.front()));
    autotuner_sites_.push_back(std::ranges::any_of(
        site, [&](const Frame& frame) { return is_autotuner_frame(process, frame); }));
    profiler_sites_.push_back(!site.empty() && is_profiler_frame(process, site.front()));
  }
  std::vector<const Call*> calls;
  bool has_managed_memory = false;
  for (const ThreadTrace& thread : process.threads) {
    find_trials(thread);
    Time capture_start = Time::max();
    for (const Call& call : thread.calls) {
      if (call.operands != 0) calls.push_back(&call);
      if (call.kind == CallKind::capture_begin && call.error == 0) capture_start = call.end;
      if (call.kind == CallKind::capture_end && capture_start < call.start)
        captures_.push_back({std::exchange(capture_start, Time::max()), call.start});
      has_managed_memory = has_managed_memory || (call.kind == CallKind::allocation &&
                                                  process.names[call.name].ends_with("Managed"));
    }
  }
  std::ranges::sort(captures_, {}, &Window::from);
  for (const Work& work : process.work) work_.push_back(&work);
  std::ranges::stable_sort(work_, {}, &Work::correlation);
  // With managed memory, a first launch is slow from its page faults.
  for (const ThreadQueue& queue : queues) {
    if (!has_managed_memory) find_slivers(queue);
  }
  std::ranges::stable_sort(calls, {}, &Call::start);
  follow_memory(calls);
  follow_graphs(calls, queues);
}

void ProcessFacts::find_trials(const ThreadTrace& thread) {
  std::unordered_map<std::uint64_t, const Call*> records;
  Time last_launch{};
  for (const Call& call : thread.calls) {
    const Operands& operands = process_.operands[call.operands];
    if (call.kind == CallKind::launch) last_launch = call.start;
    if (call.kind == CallKind::event_record) records[operands.first] = &call;
    if (call.kind != CallKind::event_timer || call.error != 0) continue;
    const Call* const open = records[operands.first];
    const Call* const close = records[operands.second];
    if (open && close && open->start < last_launch && last_launch < close->start &&
        is_recorded_by_library(process_, *open))
      trials_.insert({open, close});
  }
}

void ProcessFacts::find_slivers(const ThreadQueue& queue) {
  constexpr int kFarLonger = 20;
  std::unordered_map<NameId, const Work*> firsts;
  for (const Queued& queued : queue.queued()) {
    const Work*& first = firsts[queued.last->name];
    if (!queued.call->is_repeat || !first) first = queued.last;
    if (queued.last->has_ended() && length_of(first) > kFarLonger * length_of(queued.last) &&
        length_of(first) > std::chrono::microseconds(50) &&
        !is_collective(process_.names[first->name]))
      longer_twins_[queued.last] = first;
  }
}

bool ProcessFacts::is_capturing(Time from, Time to) const {
  const auto later = std::ranges::upper_bound(captures_, from, {}, &Window::from);
  return later != captures_.begin() && to <= (later - 1)->to;
}

std::span<const Work* const> ProcessFacts::work_of(const Call& call) const {
  return {std::ranges::lower_bound(work_, call.correlation, {}, &Work::correlation),
          std::ranges::upper_bound(work_, call.correlation, {}, &Work::correlation)};
}

const Work* ProcessFacts::far_longer_twin(const Queued& queued) const {
  const auto found = longer_twins_.find(queued.last);
  return found == longer_twins_.end() ? nullptr : found->second;
}

void ProcessFacts::follow_memory(const std::vector<const Call*>& calls) {
  std::unordered_map<std::uint64_t, Size> sizes;
  Size total = 0;
  for (const Call* call : calls) {
    if (call->kind != CallKind::allocation) continue;
    const Operands& operands = process_.operands[call->operands];

    const auto size = static_cast<Size>(operands.amount);
    total += size - std::exchange(sizes[operands.first], size);
    footprints_.emplace_back(call->start, Bytes{total});
  }
}

void ProcessFacts::follow_graphs(const std::vector<const Call*>& calls,
                                 const std::vector<ThreadQueue>& queues) {
  for (const ThreadQueue& queue : queues) add_escapes(queue, escaped_);
  if (escaped_.empty()) return;
  std::unordered_map<std::uint64_t, const Work*> by_graph;
  for (const Call* call : calls) {
    const Operands& operands = process_.operands[call->operands];
    if (call->kind == CallKind::capture_end) {
      by_graph[operands.first] = escaped_from(*call);
    } else if (call->kind == CallKind::graph_build) {
      const Work* const kernel = by_graph[operands.second];
      by_graph[operands.first] = kernel;
    } else if (call->kind == CallKind::launch) {
      escaped_[call] = by_graph[operands.first];
    }
  }
}

Bytes ProcessFacts::footprint_at(Time time) const {
  const auto after =
      std::ranges::upper_bound(footprints_, time, {}, &std::pair<Time, Bytes>::first);
  return after == footprints_.begin() ? Bytes{} : (after - 1)->second;
}

const Work* ProcessFacts::escaped_from(const Call& launch) const {
  const auto found = escaped_.find(&launch);
  return found == escaped_.end() ? nullptr : found->second;
}

}  // namespace syncscope::trace
