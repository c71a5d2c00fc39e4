#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace syncscope {

/// Runs tasks in order on a thread of its own. As with a GPU's launch queue, pushing returns at
/// once until the queue is full.
class TaskQueue {
 public:
  static constexpr std::uint64_t kDepth = 256;

  TaskQueue();
  TaskQueue(const TaskQueue&) = delete;
  TaskQueue& operator=(const TaskQueue&) = delete;
  /// Finishes what is queued.
  ~TaskQueue();

  /// Gives the count of tasks pushed so far, to wait for.
  std::uint64_t push(std::function<void()> task);
  void wait_for(std::uint64_t count);
  void drain() { wait_for(pushed_); }

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  std::atomic<std::uint64_t> pushed_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace syncscope
