#include "tests/mocks/cuda/runtime.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

using simulated::Activity;
using simulated::Arguments;
using simulated::call;
using simulated::kMicrosecond;
using simulated::Nanoseconds;
using simulated::now;
using simulated::pass;
using simulated::traced_call;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,clang-diagnostic-reserved-*)
struct CUstream_st {
  std::uint32_t id = 0;
  bool joins_default = true;
  Nanoseconds free_at = 0;
  cudaGraph_t capture = nullptr;
};

struct CUevent_st {
  std::optional<Nanoseconds> at;
  bool is_captured = false;
};

namespace {

struct Runtime {
  std::recursive_mutex mutex;
  std::deque<CUstream_st> streams{CUstream_st{7}};
  std::deque<CUevent_st> events;
  std::deque<CUgraph_st> graphs;
  bool has_driver = false;
  bool has_context = false;
  bool sleeps = false;
};

Runtime& runtime() {
  static auto* const one = new Runtime;
  return *one;
}

void start_driver() {
  if (std::exchange(runtime().has_driver, true)) return;
  const char* const given = std::getenv("CUDA_INJECTION64_PATH");
  if (void* const library = given ? dlopen(given, RTLD_LAZY) : nullptr)
    reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
  pass(50'000 * kMicrosecond);
}

bool is_default(cudaStream_t stream) { return !stream || stream == cudaStreamLegacy; }

CUstream_st& stream_of(cudaStream_t stream) {
  return is_default(stream) ? runtime().streams.front() : *stream;
}

/// The default stream and those that join it wait for each other.
Nanoseconds free_time(cudaStream_t stream) {
  Nanoseconds time = stream_of(stream).free_at;
  for (const CUstream_st& other : runtime().streams) {
    if (is_default(stream) ? other.joins_default
                           : stream->joins_default && &other == &stream_of(nullptr))
      time = std::max(time, other.free_at);
  }
  return time;
}

void wait_until(Nanoseconds time) {
  if (time > now()) simulated::pass_until(time + 3 * kMicrosecond, runtime().sleeps);
}

Nanoseconds idle_time() {
  return std::ranges::max(runtime().streams, {}, &CUstream_st::free_at).free_at;
}

}  // namespace

namespace simulated {

cudaError_t runtime_call(const char* name, const void* arguments,
                         const std::function<int()>& body) {
  const std::lock_guard lock(runtime().mutex);
  start_driver();
  return static_cast<cudaError_t>(traced_call(name, arguments, [&] {
    if (!std::exchange(runtime().has_context, true))
      traced_call("cuDevicePrimaryCtxRetain", nullptr,
                  [] { return pass(100'000 * kMicrosecond), 0; });
    pass(kMicrosecond);
    return body();
  }));
}

void wait_for(cudaStream_t stream) { wait_until(free_time(stream)); }
void wait_for_all() { wait_until(idle_time()); }
void record_on_all_streams(CUevent event) { event->at = idle_time(); }

CUgraph capture_of(CUstream stream) { return stream_of(stream).capture; }

bool enqueue(const Activity& activity, cudaStream_t stream) {
  CUstream_st& queue = stream_of(stream);
  if (queue.capture) return queue.capture->nodes.push_back({activity}), false;
  const Nanoseconds start = std::max(now() + 3 * kMicrosecond, free_time(stream) + kMicrosecond);
  queue.free_at = start + activity.length;
  trace_work(activity, start, queue.id);
  return true;
}

void launch_graph(CUgraphExec runnable, CUstream stream) {
  bool is_first = true;
  for (CUgraphNode_st& node : reinterpret_cast<cudaGraph_t>(runnable)->nodes) {
    if (node.is_removed) continue;
    // Its kernels follow each other with no gap.
    if (!std::exchange(is_first, false)) stream_of(stream).free_at -= kMicrosecond;
    enqueue(node, stream);
    if (void* argument = &node.argument; node.code && node.code->body) node.code->body(&argument);
  }
}

}  // namespace simulated

extern "C" {

cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  runtime().sleeps = flags == cudaDeviceScheduleBlockingSync;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  return call("cudaDeviceSynchronize", "cuCtxSynchronize", Arguments{}, simulated::wait_for_all);
}

extern "C" cudaError_t cudaProfilerStart() {
  return call("cudaProfilerStart", Arguments{}, [] {});
}
extern "C" cudaError_t cudaProfilerStop() {
  return call("cudaProfilerStop", Arguments{}, [] {});
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return call("cudaStreamCreate", "cuStreamCreate", Arguments{stream, flags}, [&] {
    *stream = &runtime().streams.emplace_back(
        CUstream_st{runtime().streams.back().id + 1, flags != cudaStreamNonBlocking});
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call("cudaStreamSynchronize", "cuStreamSynchronize", Arguments{stream},
              [&] { wait_until(free_time(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return call("cudaStreamQuery", "cuStreamQuery", Arguments{stream},
              [&] { return free_time(stream) > now() ? cudaErrorNotReady : cudaSuccess; });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return call("cudaStreamWaitEvent", "cuStreamWaitEvent", Arguments{stream, event, 0U}, [&] {
    stream_of(stream).free_at = std::max(stream_of(stream).free_at, event->at.value_or(0));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return call("cudaEventCreate", Arguments{event},
              [&] { *event = &runtime().events.emplace_back(); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call("cudaEventCreateWithFlags", Arguments{event, flags},
              [&] { *event = &runtime().events.emplace_back(); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call("cudaEventRecord", "cuEventRecord", Arguments{event, stream}, [&] {
    event->is_captured = stream_of(stream).capture != nullptr;
    if (event->is_captured) return;
    event->at = stream_of(stream).free_at = std::max(now(), free_time(stream)) + kMicrosecond;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call("cudaEventSynchronize", "cuEventSynchronize", Arguments{event},
              [&] { wait_until(event->at.value_or(0)); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return call(
      "cudaEventElapsedTime", "cuEventElapsedTime", Arguments{milliseconds, start, end}, [&] {
        if (start->is_captured || end->is_captured) return cudaErrorInvalidValue;
        if (!start->at || !end->at) return cudaErrorInvalidResourceHandle;
        if (end->at > now()) return cudaErrorNotReady;
        *milliseconds = static_cast<float>(end->at.value_or(0) - start->at.value_or(0)) / 1e6F;
        return cudaSuccess;
      });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  return call("cudaStreamBeginCapture", "cuStreamBeginCapture", Arguments{stream},
              [&] { stream->capture = &runtime().graphs.emplace_back(); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return call("cudaStreamEndCapture", "cuStreamEndCapture", Arguments{stream, graph},
              [&] { *graph = std::exchange(stream->capture, nullptr); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* runnable, cudaGraph_t graph, unsigned long long) {
  return call(
      "cudaGraphInstantiate", "cuGraphInstantiateWithFlags", Arguments{runnable, graph}, [&] {
        *runnable = reinterpret_cast<cudaGraphExec_t>(&runtime().graphs.emplace_back(*graph));
      });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream) {
  return call("cudaGraphLaunch", "cuGraphLaunch", Arguments{runnable, stream},
              [&] { simulated::launch_graph(runnable, stream); });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  *status = stream_of(stream).capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call("cudaEventQuery", "cuEventQuery", Arguments{event},
              [&] { return event->at > now() ? cudaErrorNotReady : cudaSuccess; });
}

cudaError_t cudaGraphDestroy(cudaGraph_t) { return cudaSuccess; }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t) { return cudaSuccess; }
cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,clang-diagnostic-reserved-*)
