#pragma once

#include "core/timers/event_pair.h"
#include "core/timers/timer.h"

namespace syncscope {

/// Launches back to back, with no wait in between, and gives the time from one launch to the next.
class LoopTimer : public Timer {
 public:
  /// A sample lasts about `length`.
  explicit LoopTimer(const Bench& bench, Duration length = std::chrono::milliseconds(1));

  Duration sample() override;

 private:
  Duration pace_of(const std::function<void()>& step);

  Bench bench_;
  bool uses_events_;
  int launches_;
  EventPair events_;
};

}  // namespace syncscope
