#pragma once

#include <optional>

#include "core/audit/read_chains.h"

namespace syncscope::audit {

/// What lay inside one use of a timer.
struct Reading {
  Time start{};
  Duration length{};  ///< On the host's monotonic clock.
  Duration read{};    ///< On the program's.
  /// Until its work ended, less any time that the work spent queued behind earlier work.
  Duration covered{};
  Duration overhang{};    ///< From the stop to the end of its work.
  Duration host_tail{};   ///< From its last CUDA call to the stop.
  Duration blocked{};     ///< In calls that wait.
  Duration backlog{};     ///< Waiting for a kernel from before the start.
  Duration start_up{};    ///< Starting CUDA and loading code.
  Duration allocation{};  ///< Allocating and freeing memory.
  Duration cold{};        ///< From the start until CUDA had a context.
  NameId late_work = 0;   ///< The longest that was unfinished at the stop.
  NameId earlier_kernel = 0;
  bool has_kernel = false;
  bool has_waited = false;  ///< After queueing the work that ended last.
  bool has_failed_launch = false;
  bool lacks_end = false;     ///< Some of its work has no recorded end.
  bool is_borrowed = false;   ///< Only other threads queued its work.
  bool holds_timers = false;  ///< The program read the clock inside it.
  bool is_processor_time = false;
};

/// Measures the timers of one process.
class ReadingMeter {
 public:
  ReadingMeter(const ProcessTrace& process, const std::vector<ThreadQueue>& queues,
               const std::vector<Site>& own_frames);

  /// Nothing if no GPU work was queued inside the bracket.
  std::optional<Reading> measure(const ThreadQueue& queue, Bracket bracket);

  /// Deeply nested timers would take quadratic time, so the calls that are looked at have a limit.
  bool is_exhausted() const { return steps_left_ <= 0; }

 private:
  std::vector<const ThreadQueue*> helpers_of(const ThreadQueue& queue, Time from, Time to);
  bool holds_timers(Bracket bracket);

  const std::vector<Site>& own_frames_;
  bool has_lost_work_;
  std::vector<const ThreadQueue*> delegates_;
  std::vector<const ThreadQueue*> by_first_call_;
  std::int64_t steps_left_ = 200'000'000;
};

}  // namespace syncscope::audit
