#pragma once

#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/device/setup_clock.h"
#include "core/model/errors.h"
#include "core/model/recording.h"

namespace syncscope {

/// Nothing stops a running kernel or call but the end of its process. This ends the process when
/// one passes its limit, so it belongs only in a child that runs users' code. It tells the parent
/// what is under way, so that the parent can fail those points however the child ends.
class Watchdog {
 public:
  Watchdog(Emit emit, std::optional<Duration> setup_limit, std::vector<std::string> fragile = {});

  /// Before the first Watch.
  void limit_launches(Duration limit) { limit_ = limit; }
  Duration limit() const { return limit_; }
  PointError overrun() const;

  /// While it lives, the setup limit holds for each stretch outside a Watch. With no watchdog it
  /// does nothing.
  class Step {
   public:
    Step(Watchdog* watchdog, StepStarted step_started);
    /// A part of the step that it lies in.
    Step(Watchdog* watchdog, const std::string& activity);
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step();

   private:
    Watchdog* watchdog_;
    int exceptions_ = std::uncaught_exceptions();
  };

  /// Runs a part of the step that its points do not need, unless that has ended a child before. No
  /// failure of the part is theirs.
  void try_optional(const std::function<void()>& part);

  /// While it lives, the launch limit holds. With no watchdog it does nothing.
  class Watch {
   public:
    explicit Watch(Watchdog* watchdog, Duration slack = {});
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

   private:
    Watchdog* watchdog_;
  };

 private:
  StepStarted part_of_step(const std::string& activity) const;
  void keep_watch(const std::stop_token& done);
  std::optional<std::string> advance(Duration time);

  Emit emit_;
  std::vector<std::string> fragile_;
  Duration limit_{};
  std::mutex mutex_;
  std::vector<StepStarted> steps_;
  std::optional<Duration> launch_time_left_;
  bool is_launch_seen_ = false;
  SetupClock setup_;
  std::jthread thread_;
};

}  // namespace syncscope
