#pragma once

#include "core/audit/found_timer.h"
#include "core/audit/gpu_sharing.h"

namespace syncscope::trace {

/// What happened inside one use of a timer.
struct Measurement {
  Time start{};
  Time work_end{};
  Duration length{};  ///< On the host's monotonic clock; for events, as they read.
  Duration read{};    ///< On the program's.
  /// Until its work ended, less any time that the work spent queued behind earlier work.
  Duration covered{};
  Duration left_out{};    ///< `covered` less `length`.
  Duration overhang{};    ///< From the stop to the end of its work.
  Duration host_tail{};   ///< From its last CUDA call to the stop.
  Duration blocked{};     ///< In calls that wait.
  Duration backlog{};     ///< What it took longer for work from before the start.
  Duration start_up{};    ///< Starting CUDA, and compiling and loading code.
  Duration tuning{};      ///< The part of that in which a library timed kernels.
  Duration allocation{};  ///< Allocating and freeing memory.
  Duration cold{};        ///< From the start until CUDA had a context.
  Duration busy{};        ///< While some of its work ran.
  Duration span{};        ///< From the start of its work to the end.
  Duration idle{};        ///< Between its events, while the GPU waited for the host.
  Duration escaped{};     ///< What its graphs would have run, had their captures been whole.
  Duration whole{};       ///< If its start event was recorded again: its work since the first time.
  Duration idle_before{};  ///< Before its start, while the GPU had no work.
  Duration head_start{};   ///< The work that was queued last before its start, if nothing waited.
  Duration warm_up{};      ///< What an earlier launch took that most of its own repeat in far less.
  Bytes cached;            ///< All of the program's device memory, if that fits in L2.
  std::size_t pieces = 0;  ///< The calls that queued its work.
  std::size_t nodes = 0;   ///< Its kernels, copies and fills, with each of a graph's.
  std::size_t waits = 0;
  std::size_t streams = 0;
  std::size_t use = 0;      ///< Which of its timer's.
  std::uint32_t error = 0;  ///< Of the call that asked for the time of its events.
  Zeros zeros;              ///< Among the buffers of its longest kernel.
  NameId longest_work = 0;
  NameId late_work = 0;  ///< The longest that was unfinished at the stop.
  NameId earlier_work = 0;
  NameId escaped_kernel = 0;
  NameId debug_kernel = 0;
  TimerSource means = TimerSource::clock;
  Deferral deferral = Deferral::none;
  Sharing sharing = Sharing::none;
  bool has_kernel = false;
  bool has_graph = false;
  bool is_empty = false;     ///< Its longest kernel does nothing.
  bool is_profiled = false;  ///< A profiler started or stopped in it.
  bool is_printed = false;
  bool is_averaged = false;       ///< It is in a printed mean of several.
  bool has_seen_kernel = false;   ///< One of its own ended in it, or an earlier one ran in it.
  bool has_one_kind = true;       ///< All its work is one kernel, or fills beside it.
  bool is_behind_kernel = false;  ///< Its earlier work is one.
  bool has_waited = false;        ///< After queueing the work that ended last.
  bool has_failed_launch = false;
  bool lacks_end = false;        ///< Some of its work has no recorded end.
  bool is_borrowed = false;      ///< Only other threads queued its work.
  bool is_handed_over = false;   ///< And it stopped as soon as they had.
  bool holds_timers = false;     ///< The program timed something inside it.
  bool is_unread = false;        ///< Its events gave no time.
  bool fits_one_stream = false;  ///< Its events read what one of its streams took.
  bool is_launch_blocking = false;
  bool is_repeated = false;     ///< Its timer has several measurements.
  bool is_wait_timed = false;   ///< Another timer starts as it stops, and only waits.
  bool is_timed_apart = false;  ///< Another timer has the whole of the same work.
};

}  // namespace syncscope::trace
