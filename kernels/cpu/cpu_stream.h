#pragma once

#include <memory>
#include <string>

#include "kernels/cpu/task_queue.h"
#include "kernels/kernel_stream.h"

namespace syncscope {

class CpuEvent : public Event {
 public:
  void record_on(const std::shared_ptr<TaskQueue>& queue);
  void hold_back(TaskQueue& waiter) const;
  Duration since(Event& start) override;

 private:
  Duration wait_for_time();

  std::shared_ptr<TaskQueue> queue_;
  std::uint64_t place_ = 0;
  /// Shared with the task that sets it, which may outlive this event.
  std::shared_ptr<std::atomic<Duration>> time_ = std::make_shared<std::atomic<Duration>>();
};

class CpuStream : public KernelStream {
 public:
  /// The queue keeps CUDA's limit, so that a bad launch fails here as it does on a GPU.
  static constexpr Size kMostThreadsPerBlock = 1024;

  void record(Event& event) override;
  void wait(Event& event) override;
  void copy(void* to, const void* from, Bytes bytes) override;
  void clear(void* memory, Bytes bytes) override;
  void synchronize() override;
  void launch(const Kernel& kernel, const Operands& operands) override;
  void fill(void* memory, const Fill& fill, Size first, Size count) override;

  const std::shared_ptr<TaskQueue>& queue() const { return queue_; }

 private:
  std::shared_ptr<TaskQueue> queue_ = std::make_shared<TaskQueue>();
  std::string launch_error_;
};

}  // namespace syncscope
