#pragma once

#include <optional>
#include <vector>

#include "core/audit/measurement_builder.h"

namespace syncscope::trace {

/// Measures the timers of one process.
class TimerMeasurer {
 public:
  TimerMeasurer(const ProcessFacts& facts, const std::vector<ThreadQueue>& queues,
                const std::vector<Site>& own_frames, const GpuSharing& sharing);

  /// Nothing if no GPU work was queued inside it, or put off until after it.
  std::optional<Measurement> measure(const FoundTimer& timer, const Use& use);
  /// For a timer that holds no work, once all others are measured: its measurements, if each only
  /// synchronises, and is followed by a launch that is in no timer, with no clock read between.
  std::vector<Measurement> waits_for_nothing(const FoundTimer& timer) const;
  std::vector<TimerPart> parts_of(const FoundTimer& timer, const Use& use);
  /// Deeply nested timers would take quadratic time, so the calls that are looked at have a limit.
  bool is_exhausted() const { return steps_left_ <= 0; }
  /// Of the GPU's work: how long it all ran, and how much was outside every measurement so far.
  std::pair<Duration, Duration> work_and_untimed() const;

 private:
  struct Helper {
    const ThreadQueue* queue = nullptr;
    bool is_handed_over = false;
  };

  std::vector<Helper> helpers_of(const ThreadQueue& queue, const Use& use, bool has_own_work);
  Deferral deferral_of(const FoundTimer& timer, const Use& use) const;
  bool holds_timers(const ThreadQueue& queue, const Use& use);
  bool is_awaited_elsewhere(const Measurement& timed, const Use& use);
  void note_as_timed(const ThreadQueue& queue, const Use& use);

  const ProcessFacts& facts_;
  const GpuSharing& sharing_;
  const std::vector<ThreadQueue>& queues_;
  const std::vector<Site>& own_frames_;
  std::vector<const ThreadQueue*> delegates_;
  std::vector<const ThreadQueue*> workers_;
  std::vector<Time> wait_ends_;              ///< Of threads that queue nothing.
  std::vector<std::vector<bool>> is_timed_;  ///< For each thread's queued work.
  std::int64_t steps_left_ = 200'000'000;
};

}  // namespace syncscope::trace
