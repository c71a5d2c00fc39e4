#include "tests/support/fake_backend.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "core/device/counters.h"

namespace syncscope {
namespace {

void count_call(Script& script) {
  if (script.calls++ == script.failing_call) throw PointError(Status::failed, "injected");
}

Duration last_tick(const Script& script, Duration time) {
  return script.tick > Duration::zero() ? script.tick * std::floor(time / script.tick) : time;
}

/// Queued operations run, in virtual time, when the host waits for them.
class FakeStream : public Stream {
 public:
  struct Operation {
    Duration queued;
    Duration length;
    std::shared_ptr<Duration> stamp;
    std::shared_ptr<Duration> opens_at;
  };

  FakeStream(Script& owner, std::vector<TracedWork>& traced, int id = 0)
      : script(owner), traced_(traced), id_(id) {}

  void enqueue_kernel(Duration length) {
    count_call(script);
    if (captured) {
      *captured += length + script.graph_gap;
      return;
    }
    script.now += script.launch_cost;
    pending.push_back({script.now, length});
  }

  void drain() {
    for (const Operation& operation : std::exchange(pending, {})) {
      clock_ =
          std::max({clock_, operation.queued, operation.opens_at ? *operation.opens_at : clock_});
      if (script.tracing && !operation.stamp)
        traced_.push_back({"kernel", clock_, clock_ + operation.length, id_,
                           operation.queued - script.launch_cost});
      clock_ += operation.length;
      if (operation.stamp) *operation.stamp = last_tick(script, clock_);
    }
    script.now = std::max(script.now, clock_);
  }

  void record(Event& event) override;
  void copy(void*, const void*, Bytes) override { enqueue_kernel(Duration{10}); }
  void clear(void*, Bytes) override {
    ++script.flushes;
    enqueue_kernel(Duration{30});
  }
  void synchronize() override {
    drain();
    count_call(script);
    if (const auto failure = std::exchange(error, std::nullopt)) throw PointError(*failure);
  }

  Script& script;
  std::vector<Operation> pending;
  std::optional<Duration> captured;
  std::optional<PointError> error;

 private:
  std::vector<TracedWork>& traced_;
  int id_;
  Duration clock_{};
};

struct BorrowedStream : Stream {
  explicit BorrowedStream(FakeStream& owned) : real(owned) {}
  void record(Event& event) override { real.record(event); }
  void copy(void* to, const void* from, Bytes bytes) override { real.copy(to, from, bytes); }
  void clear(void* memory, Bytes bytes) override { real.clear(memory, bytes); }
  void synchronize() override { real.synchronize(); }
  FakeStream& real;
};

FakeStream& fake(Stream& stream) {
  const auto* const borrowed = dynamic_cast<BorrowedStream*>(&stream);
  return borrowed ? borrowed->real : dynamic_cast<FakeStream&>(stream);
}

}  // namespace

/// Those of the program that the engine runs in, by handle.
class FakeStreams {
 public:
  FakeStreams(Script& script, std::vector<TracedWork>& traced) : script_(script), traced_(traced) {}

  Stream& at(std::uintptr_t handle) {
    if (!streams_[handle])
      streams_[handle] =
          std::make_unique<FakeStream>(script_, traced_, static_cast<int>(handle) + 1);
    return *streams_[handle];
  }
  void drain() {
    for (const auto& [handle, stream] : streams_) fake(*stream).drain();
    std::ranges::stable_sort(traced_, {}, &TracedWork::start);
  }

 private:
  Script& script_;
  std::vector<TracedWork>& traced_;
  std::map<std::uintptr_t, std::unique_ptr<Stream>> streams_;
};

namespace {

struct FakeEvent : Event {
  Duration since(Event& start) override {
    stream->drain();
    count_call(stream->script);
    return *stamp - *dynamic_cast<FakeEvent&>(start).stamp;
  }

  FakeStream* stream = nullptr;
  std::shared_ptr<Duration> stamp = std::make_shared<Duration>();
};

void FakeStream::record(Event& event) {
  count_call(script);
  auto& recorded = dynamic_cast<FakeEvent&>(event);
  recorded.stream = this;
  pending.push_back({script.now, script.event_cost, recorded.stamp});
}

struct FakeGate : Gate {
  void close(Stream& closed, Duration linger) override {
    stream = &fake(closed);
    *opens_at = deadline = stream->script.now + Duration{50'000};
    stream->pending.push_back({stream->script.now, linger * stream->script.linger_factor,
                               std::make_shared<Duration>(), opens_at});
  }
  void open() override {
    const Script& script = stream->script;
    *opens_at = std::min(deadline, last_tick(script, script.now) + script.tick);
  }
  bool timed_out() override { return *opens_at == deadline; }

  FakeStream* stream = nullptr;
  Duration deadline{};
  std::shared_ptr<Duration> opens_at = std::make_shared<Duration>();
};

struct FakeGraph : Graph {
  explicit FakeGraph(Duration total) : length(total) {}
  std::size_t nodes() const override { return 0; }
  void launch(Stream& stream) override { fake(stream).enqueue_kernel(length); }
  Duration length;
};

struct FakeBuffer : Buffer {
  explicit FakeBuffer(Script& owner) : script(owner) { ++script.live_buffers; }
  ~FakeBuffer() override { --script.live_buffers; }
  std::byte* data() const override { return nullptr; }
  Script& script;
};

struct FakeTracer : Tracer {
  FakeTracer(Script& owner, std::vector<TracedWork>& work) : script(owner), traced(work) {
    script.tracing = true;
  }
  ~FakeTracer() override { script.tracing = false; }
  std::vector<TracedWork> collect() override {
    if (script.loses_records) throw PointError(Status::unsupported, "CUPTI dropped some records");
    return std::exchange(traced, {});
  }
  Script& script;
  std::vector<TracedWork>& traced;
};

struct FakeCallTracer : Tracer {
  explicit FakeCallTracer(Script& owner) : script(owner) { script.host_calls.emplace(); }
  ~FakeCallTracer() override { script.host_calls.reset(); }
  std::vector<TracedWork> collect() override {
    last = std::exchange(script.host_calls, decltype(last){}).value_or(decltype(last){});
    return last.first;
  }
  std::vector<TracedCall> calls() const override { return last.second; }
  Script& script;
  decltype(Script::host_calls)::value_type last;
};

struct FakeCounters : Counters {
  explicit FakeCounters(Script& owner) : script(owner) { script.has_counted = true; }
  CounterValues count(const Repeatable& work) override {
    work.prepare();
    work.run();
    return script.counters().counters;
  }
  Script& script;
};

/// As a real one, it places nothing once counters have been read.
struct FakeSampler : LineSampler {
  explicit FakeSampler(Script& owner) : script(owner) {}
  Explanation sample(const Repeatable&) override {
    if (script.has_counted) throw PointError(Status::unsupported, "no samples");
    return {.lines = script.counters().lines, .instructions = script.counters().instructions};
  }
  Script& script;
};

struct FakeObstacle : Obstacle {
  FakeObstacle(Script& owner, double factor) : script(owner) { script.obstruction = factor; }
  ~FakeObstacle() override { script.obstruction = 1; }
  bool stands() override { return script.obstruction > 0; }
  Script& script;
};

class FakeDevice : public Device {
 public:
  FakeDevice(Script& script, DeviceInfo info) : script_(script), info_(std::move(info)) {
    script.streams = &borrowed_;
  }

  const DeviceInfo& info() const override { return info_; }
  Duration now() override { return script_.now; }
  void pause(Duration length) override { script_.now += length; }
  std::unique_ptr<Stream> make_stream() override { return counted<FakeStream>(script_, traced_); }
  std::unique_ptr<Stream> borrow_stream(std::uintptr_t handle) override {
    return std::make_unique<BorrowedStream>(fake(borrowed_.at(handle)));
  }
  void drain() override { borrowed_.drain(); }
  std::unique_ptr<Event> make_event() override { return counted<FakeEvent>(); }
  std::unique_ptr<Buffer> allocate(MemoryKind, Bytes) override {
    return counted<FakeBuffer>(script_);
  }
  Bytes free_memory() override { return script_.memory; }
  std::unique_ptr<Gate> make_gate() override { return counted<FakeGate>(); }
  void release_kept_cache() override { ++script_.cache_releases; }
  std::optional<Sensors> read_sensors() override { return script_.sensors; }
  Conditions read_conditions() override { return script_.conditions; }

  std::unique_ptr<Graph> capture(Stream& stream, const std::function<void()>& enqueue) override {
    const std::shared_ptr<void> end_capture(nullptr, [&](void*) { fake(stream).captured.reset(); });
    const Duration& total = fake(stream).captured.emplace();
    enqueue();
    return counted<FakeGraph>(total);
  }

  std::unique_ptr<Counters> start_counters() override {
    return script_.counters ? counted<FakeCounters>(script_) : Device::start_counters();
  }

  std::unique_ptr<LineSampler> start_sampling(Duration longest) override {
    return script_.counters ? counted<FakeSampler>(script_) : Device::start_sampling(longest);
  }

  std::unique_ptr<Obstacle> obstruct(Obstruction obstruction, Duration) override {
    return counted<FakeObstacle>(script_,
                                 script_.obstructed.at(static_cast<std::size_t>(obstruction)));
  }

  std::unique_ptr<Tracer> start_tracing(Tracing tracing) override {
    if (!script_.has_tracer) return Device::start_tracing(tracing);
    if (tracing == Tracing::calls && !script_.loses_records)
      return counted<FakeCallTracer>(script_);
    script_.traces_with_calls += tracing == Tracing::work_and_calls ? 1 : 0;
    return counted<FakeTracer>(script_, traced_);
  }

 private:
  template <class Made, class... Arguments>
  std::unique_ptr<Made> counted(Arguments&&... arguments) {
    count_call(script_);
    return std::make_unique<Made>(std::forward<Arguments>(arguments)...);
  }

  Script& script_;
  DeviceInfo info_;
  std::vector<TracedWork> traced_;
  FakeStreams borrowed_{script_, traced_};
};

class FakeJob : public Job {
 public:
  FakeJob(Script& script, std::string name, Size size, std::shared_ptr<Buffer> buffer)
      : script_(script), name_(std::move(name)), size_(size), buffer_(std::move(buffer)) {}

  void launch(Stream& stream) override {
    if (size_ == 0) return fake(stream).enqueue_kernel(script_.kernel_floor);
    script_.on_launch(size_);
    script_.largest_launched = std::max(script_.largest_launched, size_);
    if (script_.launch_errors.contains(size_)) {
      fake(stream).error = script_.launch_errors.at(size_);
      return;
    }
    fake(stream).enqueue_kernel(script_.kernel_floor + script_.work_time(size_) *
                                                           script_.slowness(name_) *
                                                           script_.obstruction);
    if (script_.work_synchronises) stream.synchronize();
  }

  CheckResult check(Stream& stream) override {
    launch(stream);
    stream.synchronize();
    if (size_ != 0 && size_ == script_.wrong_result_at)
      throw PointError(Status::wrong_result, "element 0 is wrong");
    return {};
  }

  std::vector<std::string> stages() const override { return {"work"}; }
  void launch_stage(std::size_t, Stream& stream) override { launch(stream); }
  std::span<std::byte> output() override { return {}; }

 private:
  Script& script_;
  std::string name_;
  Size size_;
  std::shared_ptr<Buffer> buffer_;
};

class FakeWorkload : public Workload {
 public:
  FakeWorkload(Script& script, const std::string& name)
      : script_(script),
        info_{.name = name,
              .title = name,
              .family = "Fake",
              .size_unit = "elements",
              .limit = Limit::memory} {}

  const WorkloadInfo& info() const override { return info_; }
  std::string default_sizes(const DeviceInfo&) const override { return "1:100:x10"; }
  std::vector<Size> calibration_sizes() const override {
    return info_.name == "empty" ? std::vector<Size>{1} : std::vector<Size>{};
  }
  Work work(const Coordinates& at) const override {
    return {device_memory(at).value(), 0, device_memory(at)};
  }
  Bytes device_memory(const Coordinates& at) const override {
    return Bytes{kMi / 1000} * size_in(at);
  }

  std::unique_ptr<Job> prepare(Device&, Stream&, BufferPool& pool,
                               const JobRequest& request) const override {
    script_.most_copies = std::max(script_.most_copies, request.copies);
    return std::make_unique<FakeJob>(script_, info_.name,
                                     info_.name == "empty" ? 0 : size_in(request.at),
                                     pool.take(MemoryKind::device, device_memory(request.at)));
  }

 private:
  Script& script_;
  WorkloadInfo info_;
};

}  // namespace

FakeBackend::FakeBackend() {
  for (const char* name : {"empty", "work", "rival"})
    catalogue_.add(std::make_unique<FakeWorkload>(script, name));
}

void FakeBackend::launch_on(std::uintptr_t stream, Duration length) {
  if (script.host_calls)
    script.host_calls->first.push_back({.name = "kernel", .stream_handle = stream});
  fake(script.streams->at(stream)).enqueue_kernel(length);
}

void FakeBackend::wait_for(std::uintptr_t stream) {
  if (script.host_calls) script.host_calls->second.push_back({"cudaStreamSynchronize"});
  script.streams->at(stream).synchronize();
}

Survey FakeBackend::survey() {
  DeviceInfo device = script.card;
  device.id = "cuda:0";
  device.memory = script.memory;
  return {.devices = {device}};
}

std::unique_ptr<Device> FakeBackend::open(const DeviceInfo& device) {
  return std::make_unique<FakeDevice>(script, device);
}

}  // namespace syncscope
