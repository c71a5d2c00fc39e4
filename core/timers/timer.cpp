#include "core/timers/timer.h"

#include <algorithm>

namespace syncscope {

const std::vector<TimerKind>& timer_kinds() {
  static const std::vector<TimerKind> kinds{naive_timer(), synced_timer(),     events_timer(),
                                            gated_timer(), calibrated_timer(), graph_timer(),
                                            cupti_timer()};
  return kinds;
}

const TimerKind& find_timer(std::string_view name) {
  return find_named(timer_kinds(), "timers", name);
}

TimerKind describe_timer(const std::string& name) {
  const auto found = std::ranges::find(timer_kinds(), name, &TimerKind::name);
  return found != timer_kinds().end() ? *found : TimerKind{.name = name, .title = name, .trust = 1};
}

}  // namespace syncscope
