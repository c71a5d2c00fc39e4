#include "core/audit/host_costs.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace syncscope::trace {
namespace {

class HostCostCounter {
 public:
  HostCostCounter(const ProcessFacts& facts, const ThreadQueue& queue, Time from)
      : facts_(facts), queue_(queue), from_(from), quiet_since_(from) {}

  void add(const Call& call, const Call* next) {
    add_silence(call);
    add_autotuning(call);
    add_library_start(call);
    if (call.kind == CallKind::allocation) {
      const Time own = own_time(call, next);
      costs.allocation += own;
      if (allocation_in_start_) *allocation_in_start_ += own;
    } else if (call.kind == CallKind::audit) {
      add_driver_start(call, next);
    } else if (call.kind == CallKind::start_up || call.kind == CallKind::load || call.loads_code) {
      costs.start_up += own_time(call, next);
    }
    // Asking for a context that exists takes microseconds.
    if (call.kind == CallKind::start_up && call.end - call.start > std::chrono::milliseconds(1))
      costs.cold = call.end - from_;
    follows_load_ = call.kind == CallKind::load;
    quiet_since_ = std::max(quiet_since_, call.end);
  }

  /// Between its trials a tuner builds plans on the host, and allocates their workspaces.
  HostCosts finish() {
    if (costs.tuning > Time{}) costs.tuning += planning_ + std::exchange(costs.allocation, {});
    return costs;
  }

  HostCosts costs;

 private:
  /// A compiler makes no CUDA call. It shows as a silence before a module is loaded by hand, or one
  /// in which it reads the clock; and a library that has loaded code goes on to set itself up.
  void add_silence(const Call& call) {
    const Time silence = idle_time(quiet_since_, call.start);
    if (follows_load_) {
      costs.start_up += silence;
    } else if (silence > std::chrono::milliseconds(1) && compiles(quiet_since_, call.start)) {
      compiling_ += silence;
    } else {
      since_work_ += silence;
      if (!is_tuning_ && silence > std::chrono::microseconds(200)) planning_ += silence;
    }
    if (call.kind == CallKind::load) {
      const bool is_by_hand = facts_.process().names[call.name].starts_with("cuModuleLoad");
      costs.start_up += std::exchange(compiling_, {}) + (is_by_hand ? since_work_ : Time{});
      if (is_by_hand) planning_ = std::max(planning_ - since_work_, Time{});
    }
    if (call.kind == CallKind::load || call.kind <= CallKind::fill) since_work_ = {};
  }

  /// A library that is starting asks for CUDA again and again. What it allocates in between is part
  /// of its start.
  void add_library_start(const Call& call) {
    if (call.kind <= CallKind::fill) allocation_in_start_.reset();
    if (call.kind != CallKind::start_up || call.start < quiet_since_) return;
    const Time between = std::exchange(allocation_in_start_, Time{}).value_or(Time{});
    costs.allocation -= between;
    costs.start_up += between;
  }

  /// A trial runs from its first event to the wait after its last.
  void add_autotuning(const Call& call) {
    const bool is_event = call.kind == CallKind::event_record &&
                          (facts_.is_autotuning(call) || facts_.is_trial(call));
    if (!is_event && call.kind != CallKind::wait) return;
    if (is_tuning_) costs.tuning += call.end - tuning_since_;
    tuning_since_ = call.end;
    is_tuning_ = is_event;
  }

  bool compiles(Time from, Time to) const {
    return std::ranges::any_of(queue_.reads_between(from, to),
                               [&](const Read& read) { return facts_.is_compiler(read.site); });
  }

  /// The host's time is lost only while the GPU has nothing to do.
  Time idle_time(Time from, Time to) const {
    constexpr Time kNoSilence = std::chrono::microseconds(20);
    if (to - from < kNoSilence) return {};
    const Work* const pending = queue_.pending_work_at(from);
    return std::max(to - (pending ? pending->end : from), Time{});
  }

  /// The driver starts the audit, and goes on starting until the next call can begin. A moment
  /// before that went on loading the driver; a longer time is the program's own.
  void add_driver_start(const Call& audit, const Call* next) {
    const Time starting = (next ? next->start : audit.end) - audit.start;
    const Time before = audit.start - from_;
    costs.start_up += starting + (before < starting / 10 ? before : Time{});
    quiet_since_ = audit.start + starting;
    since_work_ = {};
  }

  Time own_time(const Call& call, const Call* next) {
    Time own = call.end - call.start;
    // Freeing memory and loading code wait for the GPU, which is not their own cost.
    if (const Work* const work = queue_.pending_work_at(call.start); work && work->end < call.end) {
      own = call.end - work->end;
      costs.last_wait = call.start;
    }
    // The call that needs a context creates it, in a call of its own.
    if (next && next->kind == CallKind::start_up)
      own -= std::clamp(std::min(next->end, call.end) - next->start, Time{}, own);
    return own;
  }

  const ProcessFacts& facts_;
  const ThreadQueue& queue_;
  Time from_;
  Time quiet_since_;
  Time since_work_{};  ///< Silence that is not yet accounted for.
  Time compiling_{};   ///< It counts once some code is loaded.
  Time planning_{};    ///< Long silences, which count if there are trials.
  bool follows_load_ = false;
  std::optional<Time> allocation_in_start_;
  bool is_tuning_ = false;
  Time tuning_since_{};
};

}  // namespace

HostCosts host_costs(const ProcessFacts& facts, const ThreadQueue& queue, Time from, Time to) {
  HostCostCounter counter(facts, queue, from);
  const std::span<const Call> calls = queue.calls_between(from, to);
  for (std::size_t i = 0; i < calls.size(); ++i)
    counter.add(calls[i], i + 1 < calls.size() ? &calls[i + 1] : nullptr);
  return counter.finish();
}

}  // namespace syncscope::trace
