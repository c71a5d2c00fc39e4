#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/model/plan.h"
#include "core/timers/sampler.h"

namespace syncscope {

/// Decides how long a soak runs, and what it then reads, from its readings as they come.
class SoakClock {
 public:
  /// It runs until time and clock settle. With no sampling it is brief: it ends as soon as the work
  /// proves to be clear of the power cap, and otherwise after one window.
  explicit SoakClock(std::optional<Sampling> sampling) : sampling_(sampling) {}

  /// Gives true once it has enough.
  bool take(Duration load, Duration time, const Sensors& sensors);

  /// One for each window: the mean time of a launch.
  Samples samples() const;
  /// Their means over the same windows.
  Sensors sensors() const;

 private:
  struct Window {
    double count = 0;
    Duration time{};
    double sm_mhz = 0;
    double watts = 0;

    void add(Duration reading, const Sensors& sensors);
  };

  bool has_settled() const;
  std::span<const Window> counted() const;

  std::optional<Sampling> sampling_;
  Sensors last_;  ///< With all that has throttled it.
  bool is_near_cap_ = false;
  std::vector<Window> windows_;
  Window open_;
  Duration opened_{};
};

}  // namespace syncscope
