#include "core/device/setup_clock.h"

#include <utility>

#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr Duration kBetweenLooks = std::chrono::seconds(1);
/// A driver's threads, and code that polls for a lock, use less than this within the idle limit.
constexpr Duration kBusyTime = SetupClock::kIdleLimit / 20;

}  // namespace

SetupClock::SetupClock(std::optional<Duration> limit, std::function<TreeUsage()> usage)
    : limit_(limit), usage_(std::move(usage)) {}

void SetupClock::restart() {
  elapsed_ = last_look_ = last_busy_ = {};
  when_last_busy_.reset();
}

std::optional<std::string> SetupClock::advance(Duration time) {
  elapsed_ += time;
  if (const Duration limit = limit_.value_or(kBusyLimit); elapsed_ > limit)
    return "it ran past the setup limit of " + format_duration(limit);
  if (limit_ || elapsed_ - last_look_ < kBetweenLooks) return std::nullopt;
  last_look_ = elapsed_;
  const TreeUsage usage = usage_();
  // The sum falls when a process leaves the tree, which is a sign of life too.
  if (!when_last_busy_ || usage.disk_blocks != when_last_busy_->disk_blocks ||
      std::chrono::abs(usage.cpu_time - when_last_busy_->cpu_time) >= kBusyTime) {
    when_last_busy_ = usage;
    last_busy_ = elapsed_;
  }
  if (elapsed_ - last_busy_ < kIdleLimit) return std::nullopt;
  return "it was idle for " + format_duration(kIdleLimit);
}

}  // namespace syncscope
