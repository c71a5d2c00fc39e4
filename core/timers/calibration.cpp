#include "core/timers/calibration.h"

#include <algorithm>

#include "core/analysis/statistics.h"
#include "core/model/errors.h"
#include "core/timers/gated_events.h"

namespace syncscope {

Calibration calibrate(Device& device, Stream& stream, const Catalogue& catalogue,
                      const std::stop_token& stop) {
  // Long enough that a graph's pace is set by the kernel and not by its dispatch.
  constexpr Size kSpinMicroseconds = 4;
  constexpr int kFewLaunches = 8;
  constexpr int kManyLaunches = 40;
  constexpr int kRounds = 15;
  constexpr int kSinglesPerRound = 15;

  BufferPool pool(device);
  const auto job = catalogue.find("spin").prepare(device, stream, pool,
                                                  {.size = kSpinMicroseconds, .stop = stop});
  job->check(stream);
  const auto graph_of = [&](int launches) {
    return device.capture(stream, [&] {
      for (int i = 0; i < launches; ++i) job->launch(stream);
    });
  };
  const auto few = graph_of(kFewLaunches);
  const auto many = graph_of(kManyLaunches);
  GatedEvents events(device);
  const auto gated = [&](const std::function<void()>& enqueue) {
    throw_if_stopped(stop);
    const Duration time = events.time(stream, enqueue);
    stream.synchronize();
    return time;
  };

  // The two methods take turns, so that a drift in the clocks reaches both alike.
  std::vector<Duration> costs;
  for (int round = 0; round < kRounds; ++round) {
    const Duration long_graph = gated([&] { many->launch(stream); });
    const Duration short_graph = gated([&] { few->launch(stream); });
    std::vector<Duration> singles(kSinglesPerRound);
    std::ranges::generate(singles, [&] { return gated([&] { job->launch(stream); }); });
    costs.push_back(median_of(singles) -
                    (long_graph - short_graph) / (kManyLaunches - kFewLaunches));
  }
  const Interval interval = median_interval(costs);
  return {.fixed_cost = std::max(Duration{}, median_of(costs)),
          .uncertainty = (interval.high - interval.low) / 2};
}

}  // namespace syncscope
