#include "core/timers/sustained.h"

#include <algorithm>
#include <utility>

#include "core/timers/loop.h"

namespace syncscope {
namespace {

using std::chrono::milliseconds;

/// The power sensor steps about ten times a second, so by now it has seen the load.
constexpr Duration kFirstLook = milliseconds(250);
/// The power cap first overshoots.
constexpr Duration kLeadIn = milliseconds(500);
/// At the cap, the clock swings by a tenth about once a second, so a shorter mean would be off.
constexpr Duration kWindowAtCap = milliseconds(1000);
constexpr Duration kWindow = milliseconds(250);
constexpr Duration kLongestSoak = std::chrono::seconds(10);
constexpr std::size_t kSettledWindows = 3;

std::unique_ptr<Timer> make_long_loop(const Bench& bench) {
  return std::make_unique<LoopTimer>(bench, milliseconds(25));
}

/// Whether the GPU has lowered its clocks, or draws so much power that it soon may.
bool is_near_power_cap(const Sensors& sensors) {
  return !sensors.throttling.empty() ||
         (sensors.watts && sensors.cap_watts && *sensors.watts > 0.9 * *sensors.cap_watts);
}

}  // namespace

void SoakClock::Window::add(Duration reading, const Sensors& sensors) {
  ++count;
  time += (reading - time) / count;
  sm_mhz += (sensors.sm_mhz.value_or(0) - sm_mhz) / count;
  watts += (sensors.watts.value_or(0) - watts) / count;
}

bool SoakClock::take(Duration load, Duration time, const Sensors& sensors) {
  std::vector<std::string> throttling = std::move(last_.throttling);
  for (const std::string& reason : sensors.throttling) {
    if (std::ranges::count(throttling, reason) == 0) throttling.push_back(reason);
  }
  last_ = sensors;
  last_.throttling = std::move(throttling);
  is_near_cap_ = is_near_cap_ || is_near_power_cap(sensors);
  if (!sampling_ && !is_near_cap_ && load >= kFirstLook) {
    windows_.emplace_back().add(time, sensors);
    return true;
  }
  if (load < kLeadIn) {
    opened_ = load;
    return false;
  }
  open_.add(time, sensors);
  if (load - opened_ < (is_near_cap_ ? kWindowAtCap : kWindow)) return false;
  windows_.push_back(std::exchange(open_, {}));
  opened_ = load;
  if (!sampling_) return true;
  if (sampling_->count) return windows_.size() >= *sampling_->count;
  return has_settled() || load >= std::max(kLongestSoak, sampling_->time_limit);
}

bool SoakClock::has_settled() const {
  const auto is_steady = [&](auto member) {
    const auto [least, most] = std::ranges::minmax(counted(), {}, member);
    return most.*member <= least.*member * 1.03;
  };
  return windows_.size() >= kSettledWindows && is_steady(&Window::time) &&
         is_steady(&Window::sm_mhz);
}

std::span<const SoakClock::Window> SoakClock::counted() const {
  const std::size_t wanted = sampling_ ? sampling_->count.value_or(kSettledWindows) : 1;
  return std::span(windows_).last(std::min(wanted, windows_.size()));
}

Samples SoakClock::samples() const {
  Samples samples{.settled = !sampling_ || sampling_->count || has_settled()};
  for (const Window& window : counted()) samples.values.push_back(window.time);
  return samples;
}

Sensors SoakClock::sensors() const {
  Window mean;
  for (const Window& window : counted())
    mean.add(window.time, {.sm_mhz = window.sm_mhz, .watts = window.watts});
  Sensors sensors = last_;
  if (windows_.empty()) return sensors;
  if (sensors.sm_mhz) sensors.sm_mhz = mean.sm_mhz;
  if (sensors.watts) sensors.watts = mean.watts;
  return sensors;
}

TimerKind sustained_timer() {
  return {.name = "sustained",
          .title = "Sustained",
          .description =
              "Keeps the loop running until its time and the SM clock settle, which takes some "
              "seconds. Heavy work slows down at the power cap. It also gives the clock and the "
              "energy of a launch.",
          .color = Color::wine,
          .trust = 1,
          .is_back_to_back = true,
          .sustains = true,
          .drift = kHostDrift,
          .make = make_long_loop};
}

}  // namespace syncscope
