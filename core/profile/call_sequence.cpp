#include "core/profile/call_sequence.h"

#include <algorithm>
#include <utility>

namespace syncscope::trace {
namespace {

Time start_of_call(const SequencedCall& one) { return one.call->start; }

/// Follows a thread's innermost range through time.
class RangeCursor {
 public:
  explicit RangeCursor(const ThreadTrace& thread) : later_(thread.ranges) {}

  RangeId at(Time time) {
    for (; !later_.empty() && later_.front().at <= time; later_ = later_.subspan(1))
      range_ = later_.front().range;
    return range_;
  }

 private:
  std::span<const RangeChange> later_;
  RangeId range_ = 0;
};

/// A framework's own threads may launch more than the script does, as XLA's do while they tune.
std::tuple<bool, bool, Time> weight_of(const ProcessTrace& process, const ThreadQueue& queue) {
  bool runs_script = false;
  Time work{};
  for (const Queued& queued : queue.queued()) {
    const Site& site = process.sites[queued.call->site];
    runs_script = runs_script || (!site.empty() && site.front().module == 0);
    work += queued.last->end - queued.start;
  }
  return {!queue.queued().empty() && !queue.is_delegate(), runs_script, work};
}

void add_thread(CallSequence& sequence, std::span<const ThreadQueue> queues, std::uint16_t thread) {
  const ThreadQueue& queue = queues[thread];
  // The main thread waits while its delegate works, so the two move together.
  const bool is_main = thread == sequence.main_thread || queue.is_delegate();
  const auto lane = static_cast<std::uint16_t>(is_main ? 0 : sequence.lanes++);
  RangeCursor own(queue.thread());
  RangeCursor main(queues[sequence.main_thread].thread());
  std::vector<SequencedCall>& calls = sequence.calls;
  const std::ptrdiff_t earlier = std::ssize(calls);
  for (const Call& call : queue.thread().calls) {
    // The start of CUDA lies within the call that needed it.
    if (call.kind == CallKind::start_up || call.kind == CallKind::audit) continue;
    const RangeId range = own.at(call.start);
    calls.push_back({.call = &call,
                     .site = call.site,
                     .origin = call.origin,
                     .range = range == 0 && is_main ? main.at(call.start) : range,
                     .thread = thread,
                     .lane = lane});
  }
  std::ranges::inplace_merge(calls, calls.begin() + earlier, {}, start_of_call);
}

void add_pieces(CallSequence& sequence, const ProcessTrace& process) {
  WorkByCall work(process.work);
  std::vector<bool> is_called(process.work.size());
  std::vector<const Work*>& pieces = sequence.pieces;
  pieces.reserve(process.work.size());
  for (SequencedCall& one : sequence.calls) {
    one.first_piece = static_cast<std::uint32_t>(pieces.size());
    for (const Work* piece : work.take(*one.call)) {
      is_called[static_cast<std::size_t>(piece - process.work.data())] = true;
      if (piece->has_ended()) pieces.push_back(piece);
    }
    one.pieces = static_cast<std::uint32_t>(pieces.size()) - one.first_piece;
    if (one.pieces > 1)
      std::ranges::stable_sort(std::span(pieces).last(one.pieces), {}, &Work::start);
  }
  for (std::size_t i = 0; i < is_called.size(); ++i) {
    if (!is_called[i] && process.work[i].has_ended()) sequence.uncalled.push_back(&process.work[i]);
  }
}

}  // namespace

CallSequence::CallSequence(const ProcessTrace& process, std::span<const ThreadQueue> queues)
    : lanes(1) {
  std::vector<std::tuple<bool, bool, Time>> weights;
  weights.reserve(queues.size());
  for (const ThreadQueue& queue : queues) weights.push_back(weight_of(process, queue));
  main_thread = static_cast<std::uint16_t>(std::ranges::max_element(weights) - weights.begin());
  std::size_t count = 0;
  for (const ThreadQueue& queue : queues) count += queue.thread().calls.size();
  calls.reserve(count);
  for (std::size_t thread = 0; thread < queues.size(); ++thread) {
    if (!queues[thread].queued().empty())
      add_thread(*this, queues, static_cast<std::uint16_t>(thread));
  }
  std::vector<std::pair<CallIndex, Time>> latest(lanes, {kNoCall, Time::min()});
  for (CallIndex index = 0; index < size(); ++index) {
    SequencedCall& one = calls[index];
    auto& [previous, end] = latest[one.lane];
    one.quiet_since = previous == kNoCall ? one.call->start : std::min(end, one.call->start);
    one.previous = std::exchange(previous, index);
    end = std::max(end, one.call->end);
  }
  add_pieces(*this, process);
}

CallIndex CallSequence::first_from(Time time) const {
  return static_cast<CallIndex>(std::ranges::lower_bound(calls, time, {}, start_of_call) -
                                calls.begin());
}

BusyTime CallSequence::busy_time(Of kind) const {
  std::vector<BusyTime::Stretch> all;
  all.reserve(pieces.size() + uncalled.size());
  const auto add = [&](const Work* work, CallIndex call) {
    if (kind == Of::all_work || work->kind == WorkKind::kernel)
      all.push_back({work->start, work->end, {}, call});
  };
  for (CallIndex call = 0; call < size(); ++call) {
    for (const Work* work : work_of(calls[call])) add(work, call);
  }
  for (const Work* work : uncalled) add(work, kNoCall);
  return BusyTime(std::move(all));
}

}  // namespace syncscope::trace
