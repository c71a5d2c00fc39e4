#include "core/timers/loop.h"

#include <algorithm>

namespace syncscope {
namespace {

int launches_for(const Bench& bench, Duration length, bool uses_events) {
  // The host's clock also counts the wait for the last launch, which several must dilute.
  const bool needs_several = !uses_events && bench.launch_time < std::chrono::milliseconds(20);
  return static_cast<int>(std::clamp(length / std::max(bench.launch_time, Duration{5}),
                                     needs_several ? 8.0 : 1.0, 10'000.0));
}

}  // namespace

LoopTimer::LoopTimer(const Bench& bench, Duration length)
    : bench_(bench),
      uses_events_(bench.job.traits().eludes_events.empty()),
      launches_(launches_for(bench, length, uses_events_)),
      events_(bench.device) {}

Duration LoopTimer::pace_of(const std::function<void()>& step) {
  const auto repeat = [&] {
    for (int i = 0; i < launches_; ++i) step();
  };
  if (!uses_events_) {
    return host_time_of(bench_.device,
                        [&] {
                          repeat();
                          bench_.stream.synchronize();
                        }) /
           launches_;
  }
  // So that both events follow a launch, and the host's head start counts for neither.
  step();
  return events_.time(bench_.stream, repeat) / launches_;
}

Duration LoopTimer::sample() {
  Stream& stream = bench_.stream;
  if (!bench_.between) return pace_of([&] { bench_.job.launch(stream); });
  // What comes between the launches is taken off. The GPU's share of it may hide the host's time
  // for a launch, which then is the pace.
  const Duration overhead = pace_of([&] { bench_.between(stream); });
  Duration on_host{};
  int calls = 0;
  const Duration whole = pace_of([&] {
    bench_.between(stream);
    on_host += host_time_of(bench_.device, [&] { bench_.job.launch(stream); });
    ++calls;
  });
  return std::max(whole - overhead, on_host / calls);
}

TimerKind loop_timer() {
  return {.name = "loop",
          .title = "Loop",
          .description =
              "Makes the calls back to back, as a program does, and gives the time from one to the "
              "next. That is the GPU's time or the host's, whichever is longer.",
          .color = Color::teal,
          .is_back_to_back = true,
          .drift = kHostDrift,
          .make = make_timer<LoopTimer>};
}

}  // namespace syncscope
