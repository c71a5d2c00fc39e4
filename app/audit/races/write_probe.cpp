#ifdef SYNCSCOPE_CUPTI_FOLDER

#include "app/audit/races/write_probe.h"

#include <sched.h>

#include <atomic>
#include <map>

#include "app/audit/call_arguments.h"
#include "app/audit/cupti_api.h"
#include "app/audit/races/memory_map.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

constexpr std::int64_t kLongestDrain = 5'000'000'000;
constexpr std::int64_t kLongestWaitForPolling = 200'000'000;
constexpr std::size_t kSampleRoom = kMostProbedRanges * SampledRange::kLargest;

struct ProbeApi {
  SYNCSCOPE_DRIVER_MEMBER(new_event, cuEventCreate, "cuEventCreate");
  SYNCSCOPE_DRIVER_MEMBER(ask, cuEventQuery, "cuEventQuery");
  SYNCSCOPE_DRIVER_MEMBER(new_stream, cuStreamCreate, "cuStreamCreate");
  SYNCSCOPE_DRIVER_MEMBER(new_buffer, cuMemHostAlloc, "cuMemHostAlloc");
  SYNCSCOPE_DRIVER_MEMBER(copy, cuMemcpyDtoHAsync, "cuMemcpyDtoHAsync_v2");
  SYNCSCOPE_DRIVER_MEMBER(copy_rows, cuMemcpy2DAsync, "cuMemcpy2DAsync_v2");
  SYNCSCOPE_DRIVER_MEMBER(wait, cuStreamSynchronize, "cuStreamSynchronize");
  // It is not in the headers before CUDA 12.5.
  CUresult (*record_all)(CUcontext, CUevent) =
      driver_function<CUresult(CUcontext, CUevent)>("cuCtxRecordEvent");

  bool is_whole() const {
    return new_event && ask && new_stream && new_buffer && copy && copy_rows && wait && record_all;
  }
};

struct ContextProbe {
  CUevent idle = nullptr;
  CUstream stream = nullptr;
  char* samples = nullptr;  ///< Those from before, and then those from after.
  bool is_stuck = false;    ///< `idle` was given up on.
};

/// But for the atomics, it belongs to the thread that has set `is_running`.
struct Probes {
  const ProbeApi api{};
  std::map<CUcontext, ContextProbe> contexts;
  std::vector<SampledRange> ranges;
  std::uint64_t queued_before = 0;
  const std::int64_t first_began = now();
  std::int64_t began = 0;
  std::int64_t spent = 0;
};

constinit std::atomic<bool> is_probe_running = false;
constinit std::atomic<std::uint64_t> queued_work = 0;
constinit std::atomic<bool> may_be_polling = false;
constinit std::atomic<int> open_captures = 0;
constinit std::array<std::atomic<std::uint32_t>, 64> probe_streams{};
constinit std::atomic<std::size_t> probe_stream_count = 0;

/// Never freed: the program's threads may run on while it exits.
Probes& probes() {
  static auto* const all = new Probes;
  return *all;
}

bool drain(CUcontext context, ContextProbe& probe) {
  const ProbeApi& api = probes().api;
  if (!probe.idle && api.new_event(&probe.idle, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS)
    return false;
  if (probe.is_stuck && api.ask(probe.idle) != CUDA_SUCCESS) return false;
  const std::int64_t began = now();
  const bool may_poll = may_be_polling.exchange(false);
  CUresult result = api.record_all(context, probe.idle);
  if (result != CUDA_SUCCESS) return false;
  for (const std::int64_t deadline = began + (may_poll ? kLongestWaitForPolling : kLongestDrain);
       (result = api.ask(probe.idle)) == CUDA_ERROR_NOT_READY && now() < deadline;)
    sched_yield();
  probe.is_stuck = result != CUDA_SUCCESS;
  // Several contexts share the flag.
  if (may_poll && (probe.is_stuck || probes().contexts.size() > 1)) may_be_polling = true;
  // A long wait for work that ends is mostly the program's own time.
  constexpr std::int64_t kLostOverlap = 1'000'000;
  if (!probe.is_stuck) probes().spent -= std::max<std::int64_t>(now() - began - kLostOverlap, 0);
  return !probe.is_stuck;
}

/// Allocating may wait for the GPU, so it is done when that is idle.
bool prepare(CUcontext context, ContextProbe& probe) {
  const ProbeApi& api = probes().api;
  if (!probe.stream) {
    if (api.new_stream(&probe.stream, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS) return false;
    probe_streams[probe_stream_count++ % probe_streams.size()] =
        cupti_stream_id(context, probe.stream);
  }
  return probe.samples || api.new_buffer(reinterpret_cast<void**>(&probe.samples), 2 * kSampleRoom,
                                         0) == CUDA_SUCCESS;
}

bool copy_samples(const ContextProbe& probe, char* to) {
  const ProbeApi& api = probes().api;
  bool has_worked = true;
  for (const SampledRange& sampled : probes().ranges) {
    const CUDA_MEMCPY2D rows{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                             .srcDevice = sampled.range.begin + sampled.head,
                             .srcPitch = sampled.pitch,
                             .dstMemoryType = CU_MEMORYTYPE_HOST,
                             .dstHost = to + sampled.head,
                             .dstPitch = SampledRange::kRow,
                             .WidthInBytes = SampledRange::kRow,
                             .Height = sampled.rows};
    has_worked = has_worked &&
                 api.copy(to, sampled.range.begin, sampled.head, probe.stream) == CUDA_SUCCESS &&
                 (sampled.rows == 0 || api.copy_rows(&rows, probe.stream) == CUDA_SUCCESS);
    to += sampled.size();
  }
  return api.wait(probe.stream) == CUDA_SUCCESS && has_worked;
}

void release_probe() {
  probes().spent += now() - probes().began;
  is_probe_running = false;
}

ProbeResult compare_samples(const char* before) {
  constexpr std::size_t kWordsOfATable = 8;
  ProbeResult result;
  for (const SampledRange& sampled : probes().ranges) {
    result.changes.push_back(sampled.change(before, before + kSampleRoom));
    for (std::size_t word = 0; word < std::min(kWordsOfATable, sampled.head / 8); ++word)
      result.holds_pointers = result.holds_pointers || block_at(argument(before, word));
    before += sampled.size();
  }
  return result;
}

}  // namespace

bool begin_probe(CUcontext context, std::span<const wire::Access> ranges) {
  constexpr std::int64_t kHeadStart = 2'000'000'000;
  if (is_probe_running.exchange(true)) return false;
  Probes& all = probes();
  all.began = now();
  all.queued_before = queued_work;
  all.ranges = {ranges.begin(), ranges.end()};
  ContextProbe& probe = all.contexts[context];
  const bool has_begun = all.api.is_whole() && open_captures == 0 &&
                         all.spent < kHeadStart + (all.began - all.first_began) / 4 &&
                         drain(context, probe) && prepare(context, probe) &&
                         copy_samples(probe, probe.samples);
  if (!has_begun) release_probe();
  return has_begun;
}

std::optional<ProbeResult> end_probe(CUcontext context) {
  ContextProbe& probe = probes().contexts[context];
  std::optional<ProbeResult> result;
  if (drain(context, probe) && copy_samples(probe, probe.samples + kSampleRoom) &&
      queued_work == probes().queued_before)
    result = compare_samples(probe.samples);
  release_probe();
  return result;
}

void wait_for_probe() {
  if (!is_probe_running) return;
  for (const std::int64_t deadline = now() + 2 * kLongestDrain;
       is_probe_running && now() < deadline;)
    sched_yield();
}

void note_queued_work() { ++queued_work; }

void note_work_that_may_poll() { may_be_polling = true; }

void count_captures(int change) { open_captures += change; }
bool is_any_capturing() { return open_captures > 0; }

void forget_probe_of(CUcontext context) {
  while (is_probe_running.exchange(true)) sched_yield();
  probes().contexts.erase(context);
  is_probe_running = false;
}

bool is_probe_stream(std::uint32_t stream) {
  return probe_stream_count > 0 && stream != 0 &&
         std::ranges::any_of(probe_streams, [&](const auto& one) { return one == stream; });
}

}  // namespace syncscope::recorder

#endif
