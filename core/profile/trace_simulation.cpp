#include "core/profile/trace_simulation.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace syncscope::trace {
namespace {

using std::chrono::microseconds;

/// The GPU's times are carried over to the host's clock, with an error of this much.
constexpr Time kClockError = microseconds(10);
/// What queueing some work takes, for the host or until the GPU starts it.
constexpr Time kQueueing = microseconds(5);
/// Between two pieces of work that are both ready.
constexpr Time kPieceGap = microseconds(1);

bool holds_host(const Call& call, std::string_view name, const Work* own, Time awaited) {
  const bool was_held = awaited > call.start;
  switch (call.kind) {
    case CallKind::wait:
      return true;
    case CallKind::copy:
    case CallKind::async_copy:
      if (!own) return false;
      // A small upload is staged at once, and a copy within the device never blocks.
      if (own->kind == WorkKind::pageable_download) return true;
      return own->kind == WorkKind::pageable_upload
                 ? own->start < call.end && call.end - call.start > 10 * kQueueing
                 : call.kind == CallKind::copy && own->end <= call.end + kClockError &&
                       own->start < call.end;
    case CallKind::allocation:
      return name.find("Free") != name.npos && !name.ends_with("Async") && was_held;
    default:
      return false;
  }
}

}  // namespace

class TraceSimulation::Pass {
 public:
  explicit Pass(const TraceSimulation& model)
      : model_(model), lanes_(model.sequence_.lanes), ends_(model.pieces_.size()) {}

  void simulate(const Edit& edit) {
    const SequencedCall& one = model_.sequence_.calls[edit.call];
    const Step& step = model_.steps_[edit.call];
    const Call& call = *one.call;
    Lane& lane = lanes_[one.lane];
    const bool is_held = step.is_pinned && edit.saved == Time{};
    const Time start = call.start - (is_held ? Time{} : lane.ahead + edit.saved);
    for (std::uint32_t index = one.first_piece; index < one.first_piece + one.pieces; ++index)
      run(index, start, call.end - call.start, edit.change);

    Time end = edit.change == Change::no_call ? start : start + (call.end - call.start);
    if (step.waits && edit.change != Change::no_call)
      end = edit.change == Change::none ? end_of_wait(one, step, start, lane)
                                        : start + time_without_waiting(call, step);
    lane.ahead = call.end - end;
    host_end = std::max(host_end, end);
  }

  Time work_end{};
  Time host_end{};

 private:
  struct Lane {
    Time ahead{};             ///< Of the recording.
    std::size_t covered = 0;  ///< In the order of the pieces' ends.
    Time covered_end{};
  };

  void run(std::uint32_t index, Time issued, Time call_time, Change change) {
    const Piece& piece = model_.pieces_[index];
    const bool follows = change == Change::no_call || change == Change::hidden_copy;
    // A longer delay has another cause than the launch, and stays.
    const auto shortened = [&](Time delay, Time usual, Time to) {
      return follows ? std::min(delay, to) + std::max(delay - usual, Time{}) : delay;
    };
    Time start = issued + shortened(piece.latency, call_time + kLongestLatency, {});
    for (const std::uint32_t earlier : {piece.before, piece.across}) {
      if (earlier != kNone)
        start = std::max(start, ends_[earlier] + shortened(piece.gap, kLongestLatency, kPieceGap));
    }
    const Work& work = *model_.sequence_.pieces[index];
    ends_[index] = change == Change::hidden_copy ? start : start + (work.end - work.start);
    work_end = std::max(work_end, ends_[index]);
  }

  static Time time_without_waiting(const Call& call, const Step& step) {
    if (call.kind == CallKind::wait) return {};
    // Freeing memory has a cost of its own, which comes after the wait.
    return call.kind == CallKind::allocation ? std::max(call.end - step.awaited, Time{})
                                             : std::min(call.end - call.start, kQueueing);
  }

  /// It covers all the work that had ended when it returned.
  Time end_of_wait(const SequencedCall& one, const Step& step, Time start, Lane& lane) const {
    for (; lane.covered < model_.by_end_.size(); ++lane.covered) {
      const std::uint32_t index = model_.by_end_[lane.covered];
      if (model_.end_of(index) > step.awaited || index >= one.first_piece + one.pieces) break;
      lane.covered_end = std::max(lane.covered_end, ends_[index]);
    }
    const Call& call = *one.call;
    const Time length = call.end - call.start;
    const bool was_held = step.awaited > call.start;
    const Time waking = was_held ? call.end - step.awaited : length;
    const bool is_covered =
        lane.covered > 0 && model_.end_of(model_.by_end_[lane.covered - 1]) >= step.awaited;
    // It waited for another thread's later work, whose time is not known yet.
    if (was_held && !is_covered) return start + length;
    return std::max(start + std::clamp(waking, Time{}, length), lane.covered_end + waking);
  }

  const TraceSimulation& model_;
  std::vector<Lane> lanes_;
  std::vector<Time> ends_;
};

TraceSimulation::TraceSimulation(const ProcessTrace& process, const CallSequence& sequence)
    : sequence_(sequence),
      steps_(sequence.size()),
      pieces_(sequence.pieces.size()),
      by_end_(pieces_.size()) {
  std::iota(by_end_.begin(), by_end_.end(), 0);
  if (!std::ranges::is_sorted(sequence.pieces, {}, &Work::end))
    std::ranges::stable_sort(by_end_, {}, [&](std::uint32_t index) { return end_of(index); });
  link_pieces();
  find_waits(process);
}

std::uint32_t TraceSimulation::last_to_end_by(Time time) const {
  const auto after = std::ranges::upper_bound(by_end_, time, {},
                                              [&](std::uint32_t index) { return end_of(index); });
  return after == by_end_.begin() ? kNone : after[-1];
}

/// Each piece started when the last thing that it needed was there, and the trace shows which.
void TraceSimulation::link_pieces() {
  std::unordered_map<std::uint32_t, std::uint32_t> last_on_stream;
  for (const SequencedCall& one : sequence_.calls) {
    const Call& call = *one.call;
    for (std::uint32_t index = one.first_piece; index < one.first_piece + one.pieces; ++index) {
      Piece& piece = pieces_[index];
      const Work& work = *sequence_.pieces[index];
      piece.before =
          std::exchange(last_on_stream.try_emplace(work.stream, kNone).first->second, index);
      Time ready = piece.before != kNone ? end_of(piece.before) : Time{};
      const Time expected = std::max(ready, call.end) + 2 * kClockError;
      if (const std::uint32_t other = work.start > expected ? last_to_end_by(work.start) : kNone;
          other < index && work.start - end_of(other) < 2 * kClockError) {
        piece.across = other;
        ready = end_of(other);
      }
      const bool was_queued = ready > call.start + std::min(call.end - call.start, kQueueing);
      piece.gap = was_queued ? work.start - ready : std::min(work.start - ready, kPieceGap);
      piece.latency = work.start - call.start;
      if (was_queued) piece.latency = std::min(piece.latency, 2 * kQueueing);
    }
  }
}

void TraceSimulation::find_waits(const ProcessTrace& process) {
  for (CallIndex index = 0; index < sequence_.size(); ++index) {
    const SequencedCall& one = sequence_.calls[index];
    const Call& call = *one.call;
    if (call.kind == CallKind::launch || call.kind == CallKind::fill) continue;
    // Work that follows within the clocks' error is none that it waited for.
    std::uint32_t last = last_to_end_by(call.end + kClockError);
    if (last != kNone && last >= one.first_piece + one.pieces) last = last_to_end_by(call.end);
    Step& step = steps_[index];
    step.awaited = last != kNone ? end_of(last) : Time{};
    const Work* const own = one.pieces > 0 ? sequence_.pieces[one.first_piece] : nullptr;
    step.waits = call.error == 0 && holds_host(call, process.names[call.name], own, step.awaited);
  }
}

std::vector<Time> TraceSimulation::ends_with(std::span<const Edit> edits,
                                             std::span<const CallIndex> marks) const {
  Pass pass(*this);
  std::vector<Time> ends;
  ends.reserve(marks.size());
  CallIndex next = 0;
  for (const CallIndex mark : marks) {
    for (; next < mark; ++next) {
      const bool is_edited = !edits.empty() && edits.front().call == next;
      pass.simulate(is_edited ? edits.front() : Edit{next});
      if (is_edited) edits = edits.subspan(1);
    }
    ends.push_back(mark == sequence_.size() ? std::max(pass.work_end, pass.host_end)
                                            : pass.work_end);
  }
  return ends;
}

}  // namespace syncscope::trace
