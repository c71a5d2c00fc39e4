#include "core/audit/event_timers.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "core/model/cuda_errors.h"
#include "core/trace/callers.h"
#include "core/trace/libraries.h"

namespace syncscope::trace {
namespace {

/// Where a call that recorded an event came from.
struct Recorder {
  Site own;
  Site library;  ///< The frames of a package that times the program's code, if it was one.
};

class Recorders {
 public:
  explicit Recorders(const ProcessTrace& process) : process_(process) {}

  const Recorder& of(const Call& call) {
    const SiteId script = process_.operands[call.operands].script;
    const auto [known, is_new] = known_.try_emplace({call.site, script});
    if (!is_new) return known->second;
    known->second.own = recording_frames(process_, call);
    const std::span<const Frame> library = library_frames(process_, script);
    if (std::ranges::any_of(library,
                            [&](const Frame& frame) { return is_timing_frame(process_, frame); }))
      known->second.library = {library.begin(), library.end()};
    return known->second;
  }

 private:
  const ProcessTrace& process_;
  std::map<std::pair<SiteId, SiteId>, Recorder> known_;
};

struct EventRecord {
  const Call* call = nullptr;
  std::size_t thread = 0;
  std::size_t capture = 0;       ///< From 1, if it went into a graph.
  std::size_t launches = 0;      ///< Those in its capture before it.
  const Call* first = nullptr;   ///< Of the records at its line that were not read before it.
  Time previous{};               ///< When its line last recorded an event before it.
  Time* line = nullptr;          ///< The latest such time.
  const Call* unread = nullptr;  ///< Its event's previous record, if that was never read.
  bool is_read = false;
  const Call* stop = nullptr;  ///< The record that it was last read with.
};

struct EventPair {
  const Call* open = nullptr;
  const Call* close = nullptr;
  std::size_t thread = 0;
  Use use;
};

/// Follows a process's calls in order. Handles are used again, so each stands for its latest
/// record.
class EventPairer {
 public:
  EventPairer(const ProcessTrace& process, Recorders& recorders)
      : process_(process), recorders_(recorders), open_captures_(process.threads.size()) {
    std::vector<std::pair<const Call*, std::size_t>> calls;
    for (std::size_t thread = 0; thread < process.threads.size(); ++thread) {
      for (const Call& call : process.threads[thread].calls) calls.emplace_back(&call, thread);
    }
    std::ranges::stable_sort(calls, {}, [](const auto& entry) { return entry.first->start; });
    for (const auto& [call, thread] : calls) add(*call, thread);
  }

  std::map<std::tuple<Time, Time, Time>, EventPair> pairs;  ///< By the start, and the two records.

 private:
  struct Capture {
    std::size_t launches = 0;
    const Call* replay = nullptr;  ///< The latest.
    std::size_t thread = 0;        ///< Of that.
  };

  void add(const Call& call, std::size_t thread) {
    const Operands& operands = process_.operands[call.operands];
    std::size_t& capture = open_captures_[thread];
    if (call.kind == CallKind::capture_begin && call.error == 0) {
      capture = captures_.size();
      captures_.emplace_back();
    } else if (call.kind == CallKind::capture_end) {
      graphs_[operands.first] = std::exchange(capture, 0);
    } else if (call.kind <= CallKind::fill && capture != 0) {
      ++captures_[capture].launches;
    } else if (call.operands == 0) {
      return;
    } else if (call.kind == CallKind::graph_build) {
      const std::size_t built_from = graphs_[operands.second];
      graphs_[operands.first] = built_from;
    } else if (call.kind == CallKind::launch) {
      Capture& launched = captures_[graphs_[operands.first]];
      launched = {launched.launches, &call, thread};
    } else if (call.kind == CallKind::event_record) {
      add_record({&call, thread, capture, captures_[capture].launches, &call});
    } else if (call.kind == CallKind::event_timer) {
      add_query(call, latest_[operands.first], latest_[operands.second]);
    }
  }

  void add_record(EventRecord record) {
    const Recorder& recorder = recorders_.of(*record.call);
    record.line =
        &lines_.try_emplace({source_lines_of(recorder.own), recorder.library}).first->second;
    record.previous = std::exchange(*record.line, record.call->start);
    EventRecord& latest = latest_[process_.operands[record.call->operands].first];
    if (!latest.is_read && latest.line == record.line) record.first = latest.first;
    record.unread = latest.is_read ? nullptr : latest.call;
    latest = record;
  }

  bool is_same_event(const Call& a, const Call& b) const {
    return process_.operands[a.operands].first == process_.operands[b.operands].first;
  }

  void add_query(const Call& query, EventRecord& open, EventRecord& close) {
    if (!open.call || !close.call || open.thread != close.thread ||
        open.call->end > close.call->start)
      return;
    EventPair pair{open.call, close.call, open.thread, {open.call->end, close.call->start}};
    if (const Capture& graph = captures_[open.capture]; open.capture != 0 && graph.replay) {
      pair.thread = graph.thread;
      pair.use = {.from = graph.replay->start,
                  .to = graph.replay->end,
                  .is_captured = true,
                  .is_part_of_graph = close.launches - open.launches != graph.launches};
    } else if (!open.is_read && open.first != open.call && close.previous < open.first->start) {
      pair.use.first_start = open.first->end;
    } else if (open.unread && open.stop && is_same_event(*open.stop, *close.call) &&
               recorders_.of(*open.stop).own != recorders_.of(*close.call).own) {
      // An inner timer has used the outer one's events.
      pair.open = open.unread;
      pair.use.first_start = open.unread->end;
    }

    open.stop = close.call;
    open.is_read = close.is_read = true;
    // A program may ask until it gets an answer.
    Use& use = pairs.try_emplace({pair.use.from, open.call->start, close.call->start}, pair)
                   .first->second.use;
    if (use.read) return;
    use.asked_at = query.end;
    use.error = query.error;
    if (query.error == 0) use.read = Time{process_.operands[query.operands].amount};
  }

  const ProcessTrace& process_;
  Recorders& recorders_;
  std::unordered_map<std::uint64_t, EventRecord> latest_;
  std::map<std::pair<Site, Site>, Time> lines_;
  std::vector<Capture> captures_{Capture{}};
  std::vector<std::size_t> open_captures_;  ///< By thread.
  std::unordered_map<std::uint64_t, std::size_t> graphs_;
};

}  // namespace

std::vector<FoundTimer> event_timers(const ProcessTrace& process) {
  if (!process.has_call(CallKind::event_timer)) return {};
  Recorders recorders(process);
  const EventPairer pairer(process, recorders);
  std::vector<FoundTimer> timers;
  std::map<std::tuple<std::size_t, Site, Site, Site>, std::size_t> by_lines;
  for (const auto& [times, pair] : pairer.pairs) {
    const Recorder& open = recorders.of(*pair.open);
    const Recorder& close = recorders.of(*pair.close);
    // After a kernel's fault, which is a finding of its own, every call fails.
    if (open.own.empty() || close.own.empty() || is_kernel_fault(pair.use.error)) continue;
    const auto [known, is_new] = by_lines.try_emplace(
        {pair.thread, source_lines_of(open.own), source_lines_of(close.own), open.library},
        timers.size());
    if (is_new) {
      timers.push_back({open.own, close.own, pair.thread, TimerSource::events});
      timers.back().is_in_library = !open.library.empty();
    }
    timers[known->second].uses.push_back(pair.use);
  }
  return timers;
}

}  // namespace syncscope::trace
