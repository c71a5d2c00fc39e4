#pragma once

#include <optional>
#include <vector>

#include "core/model/point.h"

namespace syncscope {

/// One batch of back-to-back launches, and the GPU's sensors after it.
struct LoadReading {
  Duration load{};  ///< Since the first launch.
  Duration time{};  ///< Of one launch.
  std::optional<double> sm_mhz;
  std::optional<double> watts;

  bool operator==(const LoadReading&) const = default;
};

/// A case that runs back to back, for long enough to show whether the GPU can hold its speed.
struct Soak : Case {
  /// As a record it has only the new ones, which continue the last soak if that has no time yet.
  std::vector<LoadReading> readings;
  std::optional<Duration> time;  ///< Of one launch at the end. None while it runs.
  Sensors sensors;               ///< Their means over the same stretch, and all that throttled it.

  bool is_throttled() const { return time && !sensors.throttling.empty(); }
  /// The whole card's, for one launch.
  std::optional<double> joules() const {
    if (!time || !sensors.watts) return std::nullopt;
    return *sensors.watts * std::chrono::duration<double>(*time).count();
  }
  bool operator==(const Soak&) const = default;
};

}  // namespace syncscope
