#include "core/engine/live_follower.h"

#include <sys/resource.h>
#include <unistd.h>

#include <utility>

namespace syncscope {

LiveFollower::LiveFollower(Question question)
    : question_(std::move(question)),
      thread_([this](const std::stop_token& stop) { follow(stop); }) {}

std::optional<trace::Analysis> LiveFollower::take() {
  const std::lock_guard lock(mutex_);
  if (answer_) changed_.notify_all();
  return std::exchange(answer_, std::nullopt);
}

void LiveFollower::follow(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  constexpr Clock::duration kShortestRest = std::chrono::milliseconds(400);
  constexpr Clock::duration kLongestRest = std::chrono::seconds(2);
  constexpr int kMostFailures = 3;
  // On Linux this is for the calling thread alone.
  setpriority(PRIO_PROCESS, 0, 10);
  Clock::duration rest = kShortestRest;
  for (int failures = 0; failures < kMostFailures;) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, rest, [] { return false; });
    changed_.wait(lock, stop, [this] { return !answer_; });
    if (stop.stop_requested()) return;
    lock.unlock();
    const Clock::time_point began = Clock::now();
    try {
      std::optional<trace::Analysis> answer = question_(stop);
      lock.lock();
      answer_ = std::move(answer);
      failures = 0;
    } catch (const std::exception&) {
      // A chunk may be half written. If the file is damaged, the final analysis says so.
      ++failures;
    }
    rest = std::clamp(2 * (Clock::now() - began), kShortestRest, kLongestRest);
  }
}

}  // namespace syncscope
