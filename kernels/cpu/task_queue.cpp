#include "kernels/cpu/task_queue.h"

#include <pthread.h>

#include <chrono>

namespace syncscope {
namespace {

/// Waking a sleeping thread takes longer than a small task, so wait awake for a moment first.
template <class Condition>
void wait_awake_briefly(Condition ready) {
  const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (!ready() && std::chrono::steady_clock::now() < until) std::this_thread::yield();
}

}  // namespace

TaskQueue::TaskQueue() : thread_([this] { serve(); }) {
  // A batch thread does not take the core from the thread that wakes it, so a push returns at once.
  const sched_param priority{};
  pthread_setschedparam(thread_.native_handle(), SCHED_BATCH, &priority);
}

TaskQueue::~TaskQueue() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

std::uint64_t TaskQueue::push(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return pushed_ - finished_ < kDepth; });
  tasks_.push_back(std::move(task));
  const std::uint64_t count = ++pushed_;
  lock.unlock();
  changed_.notify_all();
  return count;
}

void TaskQueue::wait_for(std::uint64_t count) {
  const auto reached = [&] { return finished_ >= count; };
  wait_awake_briefly(reached);
  if (reached()) return;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, reached);
}

void TaskQueue::serve() {
  for (;;) {
    wait_awake_briefly([&] { return pushed_ > finished_; });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closing_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    lock.lock();
    ++finished_;
    lock.unlock();
    changed_.notify_all();
  }
}

}  // namespace syncscope
