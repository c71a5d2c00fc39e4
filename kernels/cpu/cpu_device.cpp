#include "kernels/cpu/cpu_device.h"

#include <unistd.h>

#include <algorithm>

#include "core/model/format.h"
#include "kernels/cpu/cpu_stream.h"
#include "kernels/host/host_clock.h"
#include "kernels/host/host_memory.h"
#include "kernels/host/system_files.h"

namespace syncscope {
namespace {

/// Freeing waits for the queues, as `cudaFree` does, so that no task touches freed memory.
class QueueBuffer : public Buffer {
 public:
  QueueBuffer(Bytes bytes, const std::vector<std::weak_ptr<TaskQueue>>& queues)
      : memory_(allocate_pageable(bytes)), queues_(queues) {}

  ~QueueBuffer() override {
    for (const auto& weak : queues_) {
      if (const auto queue = weak.lock()) queue->drain();
    }
  }

  std::byte* data() const override { return memory_->data(); }

 private:
  std::unique_ptr<Buffer> memory_;
  const std::vector<std::weak_ptr<TaskQueue>>& queues_;
};

class CpuGate : public Gate {
 public:
  void close(Stream& stream, Duration) override {
    state_ = std::make_shared<State>();
    dynamic_cast<CpuStream&>(stream).queue()->push([state = state_] {
      const Duration deadline = host_now() + std::chrono::milliseconds(50);
      while (!state->open && !state->timed_out) {
        std::this_thread::yield();
        state->timed_out = !state->open && host_now() > deadline;
      }
    });
  }

  void open() override { state_->open = true; }
  bool timed_out() override { return state_->timed_out; }

 private:
  struct State {
    std::atomic<bool> open = false;
    std::atomic<bool> timed_out = false;
  };
  std::shared_ptr<State> state_;
};

Size system_value(int name) { return static_cast<Size>(std::max(0L, sysconf(name))); }

}  // namespace

DeviceInfo describe_cpu_queue() {
  DeviceInfo info{.id = kCpuDeviceId,
                  .name = kCpuDeviceName,
                  .memory = Bytes{system_value(_SC_PHYS_PAGES)} * system_value(_SC_PAGESIZE),
                  .cache = {std::max(system_value(_SC_LEVEL3_CACHE_SIZE),
                                     system_value(_SC_LEVEL2_CACHE_SIZE))}};
  // sysconf adds up the caches of every chiplet, and one thread reaches only its own.
  if (const auto kibibytes = read_number("/sys/devices/system/cpu/cpu0/cache/index3/size")) {
    info.cache = Bytes{static_cast<Size>(*kibibytes)} * kKi;
  }
  info.properties = {{"Processor", processor_name()},
                     {"Threads that run the work", "1"},
                     {"Memory", format_bytes(info.memory)},
                     {"Last-level cache", format_bytes(info.cache)},
                     {"Queue depth", format_count(TaskQueue::kDepth) + " launches"}};
  return info;
}

Duration CpuDevice::now() { return host_now(); }

std::unique_ptr<Stream> CpuDevice::make_stream() {
  auto stream = std::make_unique<CpuStream>();
  std::erase_if(queues_, [](const auto& queue) { return queue.expired(); });
  queues_.emplace_back(stream->queue());
  return stream;
}

std::unique_ptr<Event> CpuDevice::make_event() { return std::make_unique<CpuEvent>(); }

std::unique_ptr<Buffer> CpuDevice::allocate(MemoryKind, Bytes bytes) {
  return std::make_unique<QueueBuffer>(bytes, queues_);
}

// The rest of the machine lives in the same memory.
Bytes CpuDevice::free_memory() { return {free_host_memory().count / 2}; }

std::unique_ptr<Gate> CpuDevice::make_gate() { return std::make_unique<CpuGate>(); }

Link CpuDevice::read_link(const Buffer&) { return {.other_bus = "host memory"}; }

}  // namespace syncscope
