#pragma once

#include <memory>
#include <vector>

#include "core/device/device.h"
#include "kernels/cpu/task_queue.h"

namespace syncscope {

DeviceInfo describe_cpu_queue();

/// An asynchronous queue on the CPU. It runs the workloads' CPU references, and its times are real.
class CpuDevice : public Device {
 public:
  const DeviceInfo& info() const override { return info_; }
  Duration now() override;
  std::unique_ptr<Stream> make_stream() override;
  std::unique_ptr<Event> make_event() override;
  std::unique_ptr<Buffer> allocate(MemoryKind kind, Bytes bytes) override;
  Bytes free_memory() override;
  std::unique_ptr<Gate> make_gate() override;
  Link read_link(const Buffer& host) override;

 private:
  DeviceInfo info_ = describe_cpu_queue();
  std::vector<std::weak_ptr<TaskQueue>> queues_;
};

}  // namespace syncscope
