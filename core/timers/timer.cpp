#include "core/timers/timer.h"

#include <algorithm>

namespace syncscope {
namespace {

TimerKind foreign_timer(const std::string& name) {
  return {.name = name, .title = name, .trust = 1};
}

}  // namespace

const std::vector<TimerKind>& timer_kinds() {
  static const std::vector<TimerKind> kinds{naive_timer(), synced_timer(),     events_timer(),
                                            gated_timer(), calibrated_timer(), graph_timer(),
                                            cupti_timer(), loop_timer(),       sustained_timer()};
  return kinds;
}

const TimerKind& find_timer(std::string_view name) {
  return find_named(timer_kinds(), "timers", name);
}

TimerKind describe_timer(const Run& run, const std::string& name) {
  const auto names_timers = [](const ColumnUse& column) {
    return column.role == ColumnRole::timer && lower_case(column.heading) == "timer";
  };
  if (run.start.source == kTableSource && std::ranges::none_of(run.start.columns, names_timers))
    return foreign_timer(name);
  return describe_timer(name);
}

TimerKind describe_timer(const std::string& name) {
  const auto found = std::ranges::find(timer_kinds(), name, &TimerKind::name);
  return found != timer_kinds().end() ? *found : foreign_timer(name);
}

}  // namespace syncscope
