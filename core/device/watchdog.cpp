#include "core/device/watchdog.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/model/format.h"

namespace syncscope {

Watchdog::Watchdog(Emit emit, std::optional<Duration> setup_limit, std::vector<std::string> fragile)
    : emit_(std::move(emit)),
      fragile_(std::move(fragile)),
      setup_(setup_limit),
      thread_([this](const std::stop_token& done) { keep_watch(done); }) {}

PointError Watchdog::overrun() const {
  return {Status::timeout, "a launch ran past the launch limit of " + format_duration(limit_),
          NoTimeReason::launch_overran};
}

StepStarted Watchdog::part_of_step(const std::string& activity) const {
  StepStarted part = steps_.empty() ? StepStarted{} : steps_.back();
  part.activity = join({part.activity, activity}, ", ");
  return part;
}

void Watchdog::try_optional(const std::function<void()>& part) {
  StepStarted optional = part_of_step({});
  if (optional.points.empty() || !optional.resume ||
      std::ranges::count(fragile_, optional.points.front().workload) > 0)
    return;
  optional.is_optional = true;
  const Step step(this, std::move(optional));
  try {
    part();
  } catch (const PointError& error) {
    if (error.status() == Status::cancelled) throw;
    // As no PointError, it passes those who would fail the points.
    if (error.ends_run()) throw std::runtime_error(error.what());
  }
}

void Watchdog::keep_watch(const std::stop_token& done) {
  // A longer gap means that the process was suspended, as by Ctrl+Z, which is no hang.
  constexpr Duration kLongestGap = std::chrono::milliseconds(250);
  // It polls, since waking a thread for each sample would disturb the sample.
  for (auto last = std::chrono::steady_clock::now(); !done.stop_requested();) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    const std::lock_guard lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    const auto reason = advance(std::min<Duration>(now - std::exchange(last, now), kLongestGap));
    if (!reason) continue;
    emit_(RunFinished{
        Outcome::timed_out, *reason, {}, launch_time_left_ ? overrun().reason() : std::nullopt});
    kill_descendants(getpid());
    // Destructors would wait for the kernel.
    std::_Exit(EXIT_FAILURE);
  }
}

std::optional<std::string> Watchdog::advance(Duration time) {
  if (!launch_time_left_) return steps_.empty() ? std::nullopt : setup_.advance(time);
  // The first gap began before the launch did, so it does not count.
  if (std::exchange(is_launch_seen_, true)) *launch_time_left_ -= time;
  if (*launch_time_left_ < Duration{}) return overrun().what();
  return std::nullopt;
}

Watchdog::Step::Step(Watchdog* watchdog, StepStarted step_started) : watchdog_(watchdog) {
  if (!watchdog_) return;
  const std::lock_guard lock(watchdog_->mutex_);
  watchdog_->setup_.restart();
  watchdog_->emit_(watchdog_->steps_.emplace_back(std::move(step_started)));
}

Watchdog::Step::Step(Watchdog* watchdog, const std::string& activity)
    : Step(watchdog, watchdog ? watchdog->part_of_step(activity) : StepStarted{}) {}

Watchdog::Step::~Step() {
  if (!watchdog_) return;
  const std::lock_guard lock(watchdog_->mutex_);
  watchdog_->setup_.restart();
  watchdog_->steps_.pop_back();
  // If an exception ends the run, the parent needs to know the step that it came from.
  if (std::uncaught_exceptions() == exceptions_) watchdog_->emit_(watchdog_->part_of_step({}));
}

Watchdog::Watch::Watch(Watchdog* watchdog, Duration slack) : watchdog_(watchdog) {
  if (!watchdog_) return;
  const std::lock_guard lock(watchdog_->mutex_);
  watchdog_->launch_time_left_ = watchdog_->limit_ + slack;
  watchdog_->is_launch_seen_ = false;
}

Watchdog::Watch::~Watch() {
  if (!watchdog_) return;
  const std::lock_guard lock(watchdog_->mutex_);
  watchdog_->launch_time_left_.reset();
  watchdog_->setup_.restart();
}

}  // namespace syncscope
