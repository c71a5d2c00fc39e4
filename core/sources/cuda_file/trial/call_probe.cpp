#include "core/sources/cuda_file/trial/call_probe.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/timers/gated_events.h"

namespace syncscope {
namespace {

constexpr std::size_t kMostLaunchedKinds = 64;

struct CallTrace {
  std::vector<TracedWork> work;
  std::vector<TracedCall> calls;
  bool keeps_to_stream = true;
};

CallTrace trace_call(Specimen& specimen, Device& device, Tracer& tracer, Stream& stream,
                     Route route) {
  // The profiler numbers streams in its own way, so a memset shows which this one is.
  const auto marker = device.allocate(MemoryKind::device, {256});
  specimen.refill();
  stream.clear(marker->data(), {256});
  stream.synchronize();
  const std::vector<TracedWork> before = tracer.collect();
  if (before.empty()) throw PointError(Status::unsupported, "CUPTI recorded nothing");
  specimen.launch(stream, {.route = route});
  device.drain();
  CallTrace trace{tracer.collect(), tracer.calls()};
  const auto ours = std::ranges::find(trace.calls, "cudaDeviceSynchronize", &TracedCall::name);
  if (ours != trace.calls.end()) trace.calls.erase(ours);
  for (const TracedWork& work : trace.work)
    trace.keeps_to_stream = trace.keeps_to_stream && work.stream == before.back().stream;
  return trace;
}

void note_trace(const CallTrace& trace, Examination& seen) {
  for (const auto& [name, error] : trace.calls) {
    // It may have cleared the error itself, and gone on to do part of the work.
    if (error != 0 && name.starts_with("cudaLaunch"))
      throw PointError(Status::failed,
                       fmt::format("one of its launches failed with CUDA's error {}", error));
    const bool is_slow = name.ends_with("Synchronize") || name.starts_with("cudaMalloc") ||
                         name.starts_with("cudaFree") || name == "cudaHostAlloc" ||
                         (seen.waits && name.starts_with("cudaMemcpy"));
    if (is_slow && !name.starts_with("cudaMallocAsync") && name != "cudaFreeAsync" &&
        std::ranges::count(seen.slow_calls, name) == 0)
      seen.slow_calls.push_back(name);
  }
  for (const TracedWork& work : trace.work) {
    LaunchedWork kind{work.name};
    if (work.grid[0] > 0) kind = {work.name, format_extents(work.grid), format_extents(work.block)};
    auto same = std::ranges::find_if(seen.launched, [&](const LaunchedWork& other) {
      return other.name == kind.name && (seen.launched.size() >= kMostLaunchedKinds ||
                                         (other.grid == kind.grid && other.block == kind.block));
    });
    if (same == seen.launched.end()) same = seen.launched.insert(same, kind);
    if (same->grid != kind.grid) same->grid = "several sizes";
    ++same->count;
    same->time += work.end - work.start;
  }
  seen.is_idle = trace.work.empty();
}

bool waits_behind_a_gate(Specimen& specimen, Device& device, Stream& stream, Route route) try {
  specimen.refill();
  GatedEvents(device).time(stream, [&] { specimen.launch(stream, {.route = route}); });
  return false;
} catch (const PointError& error) {
  if (error.status() != Status::unsupported) throw;
  return !device.read_conditions().launches_block;
}

}  // namespace

CallRouting probe_call(Specimen& specimen, Device& device, Stream& ours, bool takes_stream,
                       Examination& seen) {
  const auto usual = device.default_stream();
  std::optional<CallTrace> trace;
  Route route = takes_stream ? Route::given_stream : Route::default_stream;
  try {
    const auto tracer = device.start_tracing(Tracing::work_and_calls);
    trace = trace_call(specimen, device, *tracer, takes_stream ? ours : *usual, route);
    seen.leaves_stream = !trace->keeps_to_stream;
    if (seen.leaves_stream && takes_stream)
      trace = trace_call(specimen, device, *tracer, *usual, route = Route::default_stream);
    if (!trace->keeps_to_stream) route = Route::all_streams;
  } catch (const PointError& error) {
    if (error.status() != Status::unsupported) throw;
    route = Route::all_streams;
  }
  seen.waits =
      waits_behind_a_gate(specimen, device, route == Route::given_stream ? ours : *usual, route);
  device.drain();
  if (trace) note_trace(*trace, seen);
  return {route, trace ? trace->work.size() : 0};
}

}  // namespace syncscope
