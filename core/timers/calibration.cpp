#include "core/timers/calibration.h"

#include <algorithm>

#include "core/model/errors.h"
#include "core/statistics/statistics.h"
#include "core/timers/gated_events.h"

namespace syncscope {

Calibration calibrate(Device& device, Stream& stream, EventClock& clock, const Catalogue& catalogue,
                      const std::stop_token& stop) {
  constexpr int kLaunches = 100;
  constexpr int kRounds = 15;
  const Duration tick = clock.tick();
  const std::size_t singles_in_a_round = is_coarse(tick) ? 60 : 15;

  BufferPool pool(device);
  const auto job =
      catalogue.find("empty").prepare(device, stream, pool, {.at = at_size(1), .stop = stop});
  job->check(stream);
  const auto graph = device.capture(stream, [&] {
    for (int i = 0; i < kLaunches; ++i) job->launch(stream);
  });
  GatedEvents events(device);
  const auto gated = [&](const std::function<void()>& enqueue) {
    throw_if_stopped(stop);
    const Duration time = events.time(stream, enqueue, clock.dither());
    stream.synchronize();
    return time;
  };

  // The two methods take turns, so that a drift in the clocks reaches both alike.
  std::vector<Duration> costs;
  for (int round = 0; round < kRounds; ++round) {
    const Duration in_graph = gated([&] { graph->launch(stream); }) / kLaunches;
    std::vector<Duration> singles(singles_in_a_round);
    std::ranges::generate(singles, [&] { return gated([&] { job->launch(stream); }); });
    costs.push_back(median_of(singles, tick) - in_graph);
  }
  // A round's figure moves in steps too, of one reading's worth.
  const Duration step = tick / singles_in_a_round;
  const Interval interval = median_interval(costs, step);
  return {.fixed_cost = std::max(Duration{}, median_of(costs, step)),
          .uncertainty = (interval.high - interval.low) / 2,
          .tick = tick};
}

}  // namespace syncscope
