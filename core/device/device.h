#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/device_info.h"
#include "core/model/point.h"

namespace syncscope {

/// The base of everything that stands for a resource on a device. Calls throw PointError.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

class Event : public Resource {
 public:
  /// Waits for both events, and gives the device's time from `start` to this one.
  virtual Duration since(Event& start) = 0;
};

enum class MemoryKind { device, pinned, pageable };

class Buffer : public Resource {
 public:
  virtual std::byte* data() const = 0;
};

/// An in-order queue. Its calls return before their work is done.
class Stream : public Resource {
 public:
  virtual void record(Event& event) = 0;
  /// As `cudaStreamWaitEvent`: later work waits for the event, and the host does not.
  virtual void wait(Event& event);
  /// As `cudaMemcpyAsync`: with pageable memory on either side it may block.
  virtual void copy(void* to, const void* from, Bytes bytes) = 0;
  virtual void clear(void* memory, Bytes bytes) = 0;
  /// Waits for the queue, and throws if a launch has failed since the last call.
  virtual void synchronize() = 0;
};

/// Holds a stream back, so that what is queued behind it runs with no wait for the host.
class Gate : public Resource {
 public:
  /// Once opened, it holds on for roughly `linger`, without looking at the events' clock.
  virtual void close(Stream& stream, Duration linger) = 0;
  virtual void open() = 0;
  /// Once the stream has drained: whether the gate gave up waiting and opened by itself.
  virtual bool timed_out() = 0;
};

class Graph : public Resource {
 public:
  virtual void launch(Stream& stream) = 0;
  virtual std::size_t nodes() const = 0;
};

using Extents = std::array<unsigned, 3>;

/// A kernel or a copy as the profiler saw it, on the clock of Device::now.
struct TracedWork {
  std::string name;
  Duration start{};
  Duration end{};
  int stream = 0;
  std::optional<Duration> issued;  ///< When the host queued it, if calls are traced.
  Extents grid{};                  ///< Zeros for what is no kernel.
  Extents block{};
  int gpu = 0;
  bool is_in_graph = false;
  std::optional<std::uintptr_t> stream_handle;  ///< CUDA's, of a kernel that Tracing::calls saw.
};

struct TracedCall {
  std::string name;  ///< "cudaMalloc"
  int error = 0;
};

/// Traces the device for as long as it lives.
class Tracer : public Resource {
 public:
  /// The work that has finished since the last call, by its start.
  virtual std::vector<TracedWork> collect() = 0;
  /// The host's calls in the time that the last `collect` covered, if calls are traced.
  virtual std::vector<TracedCall> calls() const { return {}; }
  /// Runs an action, and gives each stretch in which the host or queued work waited for the device
  /// while none of the recorded work ran. It drops all that was traced until then.
  virtual std::vector<Duration> unexplained_waits_in(const std::function<void()>& action);
};

class ArrayKernels;
class Counters;
class LineSampler;
class Obstacle;
enum class Obstruction;
class LoadedKernel;
struct MatrixProduct;

/// With `calls` it starts far sooner, but the work may have no times, and only kernels have names.
enum class Tracing { work, work_and_calls, calls };

/// What else is going on that would disturb timings.
struct Conditions {
  int other_processes = 0;
  bool drives_display = false;
  bool launches_block = false;  ///< CUDA_LAUNCH_BLOCKING is set.
  std::string attached_tool;    ///< Another profiler that this process runs under.
};

/// One thread uses a device at a time. What a device lacks throws `unsupported`, with the reason.
class Device : public Resource {
 public:
  virtual const DeviceInfo& info() const = 0;
  /// The host's monotonic clock.
  virtual Duration now() = 0;
  /// Keeps the host busy. It is for microseconds, which no sleep is short enough for.
  virtual void pause(Duration length);

  virtual std::unique_ptr<Stream> make_stream() = 0;
  virtual std::unique_ptr<Event> make_event() = 0;
  virtual std::unique_ptr<Buffer> allocate(MemoryKind kind, Bytes bytes) = 0;
  virtual Bytes free_memory() = 0;
  /// As `cudaMallocAsync`. The buffer is freed in the order of `stream`, which must outlive it.
  virtual std::unique_ptr<Buffer> allocate_async(Stream& stream, Bytes bytes);

  virtual std::unique_ptr<Gate> make_gate();
  /// The graph of what `enqueue` puts on the stream.
  virtual std::unique_ptr<Graph> capture(Stream& stream, const std::function<void()>& enqueue);
  virtual std::unique_ptr<Tracer> start_tracing(Tracing tracing);

  /// For the device's own memory, on a stream that it made.
  virtual std::unique_ptr<ArrayKernels> make_array_kernels(Stream& stream);

  virtual std::unique_ptr<Counters> start_counters();
  /// For launches of up to that length.
  virtual std::unique_ptr<LineSampler> start_sampling(Duration longest);
  virtual std::unique_ptr<Obstacle> obstruct(Obstruction obstruction, Duration longest);
  /// How many threads all its SMs hold at once; zero if that is unknown.
  virtual Size resident_threads() const { return 0; }
  virtual std::unique_ptr<Buffer> allocate_on_gpu(int gpu, Bytes bytes);
  virtual std::unique_ptr<LoadedKernel> load_kernel(const std::string& cubin,
                                                    const std::string& symbol);

  /// A host function of a shared library, which stays loaded for as long as the process lives.
  virtual std::unique_ptr<LoadedKernel> load_function(const std::string& library,
                                                      const std::string& symbol);
  /// The stream of work that names none. It waits for all blocking streams, and they for it.
  std::unique_ptr<Stream> default_stream() { return borrow_stream(0); }
  /// Someone else's, by CUDA's handle.
  virtual std::unique_ptr<Stream> borrow_stream(std::uintptr_t /*handle*/) { return make_stream(); }
  /// Waits for every stream.
  virtual void drain() {}
  /// Lets a flush evict the lines that work has asked the cache to keep.
  virtual void release_kept_cache() {}
  virtual void multiply(Stream& stream, const MatrixProduct& product);
  /// Starts cuBLAS now, which otherwise its first call does.
  virtual void start_blas() {}

  virtual std::optional<Sensors> read_sensors() { return std::nullopt; }
  virtual Conditions read_conditions() { return {}; }
  /// Call it under load, since an idle link drops its generation. `host` is a pinned buffer.
  virtual Link read_link(const Buffer& /*host*/) { return {}; }
  /// Names a stretch of time in other profilers, for as long as the result lives.
  virtual std::unique_ptr<Resource> annotate(const std::string& /*name*/) { return nullptr; }
};

/// The host's time for a call.
template <class Call>
Duration host_time_of(Device& device, Call&& call) {
  const Duration start = device.now();
  call();
  return std::chrono::round<std::chrono::nanoseconds>(device.now() - start);
}

}  // namespace syncscope
