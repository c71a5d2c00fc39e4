#include "kernels/cpu/cpu_stream.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "core/model/errors.h"
#include "kernels/host/host_clock.h"

namespace syncscope {

void CpuEvent::record_on(const std::shared_ptr<TaskQueue>& queue) {
  queue_ = queue;
  place_ = queue->push([time = time_] { *time = host_now(); });
}

void CpuEvent::hold_back(TaskQueue& waiter) const {
  if (queue_ && queue_.get() != &waiter)
    waiter.push([queue = queue_, place = place_] { queue->wait_for(place); });
}

Duration CpuEvent::wait_for_time() {
  if (!queue_) throw PointError(Status::failed, "an event was read before it was recorded");
  queue_->wait_for(place_);
  return *time_;
}

Duration CpuEvent::since(Event& start) {
  return wait_for_time() - dynamic_cast<CpuEvent&>(start).wait_for_time();
}

void CpuStream::record(Event& event) { dynamic_cast<CpuEvent&>(event).record_on(queue_); }

void CpuStream::wait(Event& event) { dynamic_cast<CpuEvent&>(event).hold_back(*queue_); }

void CpuStream::copy(void* to, const void* from, Bytes bytes) {
  queue_->push([=] { std::memcpy(to, from, bytes.count); });
}

void CpuStream::clear(void* memory, Bytes bytes) {
  queue_->push([=] { std::memset(memory, 0, bytes.count); });
}

void CpuStream::synchronize() {
  queue_->drain();
  if (!launch_error_.empty()) throw PointError(Status::failed, std::exchange(launch_error_, {}));
}

void CpuStream::launch(const Kernel& kernel, const Operands& operands) {
  if (operands.block > kMostThreadsPerBlock) {
    launch_error_ = fmt::format("invalid launch: {} threads in a block, and the limit is {}",
                                operands.block, kMostThreadsPerBlock);
    return;
  }
  queue_->push([run = kernel.on_cpu, operands] { run(operands); });
}

void CpuStream::fill(void* memory, const Fill& fill, Size first, Size count) {
  queue_->push([=] {
    auto* const bytes = static_cast<std::byte*>(memory);
    for (Size i = 0; i < count; ++i) {
      const std::uint32_t word = fill_word(fill, first + i);
      std::memcpy(bytes + i * sizeof word, &word, sizeof word);
    }
  });
}

}  // namespace syncscope
