#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace syncscope::capture {

/// Every thread enters it for each driver call, so that one thread can keep the others out.
class DriverLock {
 public:
  void enter() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !is_exclusive_; });
    ++inside_;
  }

  void leave() {
    const std::lock_guard lock(mutex_);
    if (--inside_ == 0 && is_exclusive_) changed_.notify_all();
  }

  /// Keeps others out for as long as it lives. The thread that makes it is inside.
  class Exclusive {
   public:
    Exclusive(DriverLock& driver_lock, std::chrono::nanoseconds timeout)
        : driver_lock_(driver_lock) {
      // Two that ask at once must not wait for each other.
      driver_lock.leave();
      std::unique_lock lock(driver_lock.mutex_);
      driver_lock.changed_.wait(lock, [&] { return !driver_lock.is_exclusive_; });
      driver_lock.is_exclusive_ = true;
      is_alone_ =
          driver_lock.changed_.wait_for(lock, timeout, [&] { return driver_lock.inside_ == 0; });
      ++driver_lock.inside_;
    }
    Exclusive(const Exclusive&) = delete;
    Exclusive& operator=(const Exclusive&) = delete;

    ~Exclusive() {
      const std::lock_guard lock(driver_lock_.mutex_);
      driver_lock_.is_exclusive_ = false;
      driver_lock_.changed_.notify_all();
    }

    /// False if another thread did not leave in time.
    bool is_alone() const { return is_alone_; }

   private:
    DriverLock& driver_lock_;
    bool is_alone_ = false;
  };

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int inside_ = 0;
  bool is_exclusive_ = false;
};

}  // namespace syncscope::capture
