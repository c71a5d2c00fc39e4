#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace syncscope {

/// Calls `work(index, thread)` for each index below `count`, on up to `threads` threads. The caller
/// is thread 0. After an exception no further index is started, and the first one is rethrown.
inline void parallel_for(std::size_t count, std::size_t threads,
                         const std::function<void(std::size_t, std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::exception_ptr failure;
  std::mutex mutex;
  const auto take_work = [&](std::size_t thread) {
    try {
      for (std::size_t index = 0; (index = next++) < count;) work(index, thread);
    } catch (...) {
      next = count;
      const std::lock_guard lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  std::vector<std::jthread> others;
  while (others.size() + 1 < std::min(threads, count))
    others.emplace_back(take_work, others.size() + 1);
  take_work(0);
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace syncscope
