#pragma once

#include <span>

#include "core/trace/trace.h"

namespace syncscope::trace {

/// Work finds its call by the correlation id that CUPTI gives to both.
class WorkByCall {
 public:
  explicit WorkByCall(const std::vector<Work>& work);

  /// Each piece goes to one call only.
  std::span<const Work* const> take(const Call& call);

 private:
  std::vector<const Work*> sorted_;
  std::vector<bool> taken_;
  std::size_t next_ = 0;  ///< Calls mostly ask in order.
};

/// What one call put on the GPU's queue. A graph's launch queues many pieces of work.
struct Queued {
  const Call* call = nullptr;
  const Work* last = nullptr;  ///< The piece that ended last, or one that never ended.
  Time start{};
  /// Of the kernels that the thread has queued up to and with this call, the one that ended last.
  const Work* last_kernel = nullptr;
  const Work* last_work = nullptr;  ///< The same, of work of any kind.
  std::uint32_t kernel_calls = 0;   ///< How many of those calls queued kernels.
  bool has_kernel = false;
};

/// A thread's calls and the work that they queued, to be looked up by time.
class ThreadQueue {
 public:
  ThreadQueue(const ThreadTrace& thread, std::vector<Queued> queued, std::vector<Time> unrecorded)
      : thread_(&thread), queued_(std::move(queued)), unrecorded_(std::move(unrecorded)) {}

  const ThreadTrace& thread() const { return *thread_; }
  std::span<const Queued> queued() const { return queued_; }
  /// The starts of the calls that queued work whose time was not recorded.
  std::span<const Time> unrecorded() const { return unrecorded_; }
  /// PyTorch runs a backward pass on a thread of its own, while the caller waits.
  bool is_delegate() const { return thread_->name.starts_with("pt_autograd"); }

  // All by their starts, from `from` up to `to`.
  std::span<const Call> calls_between(Time from, Time to) const;
  std::span<const Queued> queued_between(Time from, Time to) const;
  std::span<const Read> reads_between(Time from, Time to) const;
  bool launches_between(Time from, Time to) const;

  /// Of the kernels queued before `time`, the one that ends last, if it is still to end.
  const Work* pending_at(Time time) const;
  /// The same, of work of any kind.
  const Work* pending_work_at(Time time) const;

 private:
  const ThreadTrace* thread_;
  std::vector<Queued> queued_;
  std::vector<Time> unrecorded_;
};

/// One for each thread. They point into the process.
std::vector<ThreadQueue> thread_queues(const ProcessTrace& process);

}  // namespace syncscope::trace
