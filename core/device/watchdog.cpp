#include "core/device/watchdog.h"

#include <cstdlib>

#include "core/model/format.h"

namespace syncscope {

Watchdog::Watchdog(Duration limit)
    : limit_(limit), thread_([this](const std::stop_token& done) { keep_watch(done); }) {}

void Watchdog::before_ending(LastWords last_words) {
  const std::lock_guard lock(mutex_);
  last_words_ = std::move(last_words);
}

PointError Watchdog::overrun() const {
  return {Status::timeout, "a launch ran past the launch limit of " + format_duration(limit_)};
}

void Watchdog::keep_watch(const std::stop_token& done) {
  // It polls, since waking a thread for each sample would disturb the sample.
  while (!done.stop_requested()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    const std::lock_guard lock(mutex_);
    if (!deadline_ || std::chrono::steady_clock::now() < *deadline_) continue;
    if (last_words_) last_words_(overrun());
    // Destructors would wait for the kernel.
    std::_Exit(EXIT_FAILURE);
  }
}

Watchdog::Watch::Watch(Watchdog* watchdog, Duration slack) : watchdog_(watchdog) {
  if (!watchdog_) return;
  const std::lock_guard lock(watchdog_->mutex_);
  watchdog_->deadline_ = std::chrono::steady_clock::now() + watchdog_->limit_ + slack;
}

Watchdog::Watch::~Watch() {
  if (!watchdog_) return;
  const std::lock_guard lock(watchdog_->mutex_);
  watchdog_->deadline_.reset();
}

}  // namespace syncscope
