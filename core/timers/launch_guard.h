#pragma once

#include <optional>

#include "core/timers/rig.h"

namespace syncscope {

/// A launch cannot be interrupted, so this predicts each size's time from smaller ones and turns
/// away those that would pass the limit.
class LaunchGuard {
 public:
  LaunchGuard(Rig& rig, const Workload& workload, Duration limit)
      : rig_(rig), workload_(workload), limit_(limit) {}

  /// Prepares and checks the subject, or throws `timeout`. Where no earlier size says enough, it
  /// first tries some in between.
  CheckedJob admit(const Subject& subject);
  /// In proportion to the last size, and so too long when that one was mostly overhead.
  Duration predict(Size size) const;
  /// Whether the last size was long enough for predictions to hold.
  bool is_informed() const;

 private:
  CheckedJob try_out(const Subject& subject);
  double effort(Size size) const;
  Size next_trial(Size goal) const;

  Rig& rig_;
  const Workload& workload_;
  Duration limit_;
  Size known_size_ = 0;
  Duration known_time_{};
};

}  // namespace syncscope
