#pragma once

#include <cuda.h>

#include <span>
#include <vector>

#include "app/audit/races/changed_bytes.h"

// Finds what a kernel writes: it runs alone, and samples of its buffers are compared before and
// after. The program's memory is only read.
namespace syncscope::recorder {

inline constexpr std::size_t kMostProbedRanges = 32;

/// At the entry of a launch. False if the GPU does not fall idle soon, or the probes have had their
/// share of the run.
bool begin_probe(CUcontext context, std::span<const wire::Access> ranges);

struct ProbeResult {
  std::vector<std::optional<wire::Access>> changes;  ///< One for each range.
  bool holds_pointers = false;                       ///< One of them starts with some.
};
/// At its exit. None if the kernel runs on, or other work was queued meanwhile.
std::optional<ProbeResult> end_probe(CUcontext context);

/// Another thread's work waits at its entry until a probe is over, and tells of its exit.
void wait_for_probe();
void note_queued_work();
/// It may wait for what the host does next, so a probe must not wait long for it.
void note_work_that_may_poll();

/// No probe may run during a capture, which it would break.
void count_captures(int change);
bool is_any_capturing();

void forget_probe_of(CUcontext context);
/// Whether CUPTI's number for a stream is that of our copies.
bool is_probe_stream(std::uint32_t stream);

}  // namespace syncscope::recorder
