#include "core/timers/explainer.h"

namespace syncscope {
namespace {

Repeatable repeatable(Rig& rig, const CheckedJob& checked, Duration time) {
  return {[&] {
            throw_if_stopped(rig.stop());
            rig.make_ready(checked);
          },
          [&, time] {
            // Some counters patch the kernel, which then takes far longer.
            const Watchdog::Watch watch(rig.watchdog(), std::chrono::seconds(30) + 300 * time);
            Stream& stream = checked.job->stream_or(rig.stream());
            checked.job->launch(stream);
            stream.synchronize();
          },
          checked.job->traits().pieces <= 1};
}

}  // namespace

LineFinder::LineFinder(Device& device, Duration longest)
    : no_sampler_(refusal_from([&] { sampler_ = device.start_sampling(longest); })) {}

Explanation LineFinder::find(Rig& rig, const std::function<CheckedJob()>& prepare) {
  Explanation found{.no_lines = no_sampler_};
  if (!sampler_) return found;
  const std::string refusal = refusal_from([&] {
    const CheckedJob checked = prepare();
    found = sampler_->sample(repeatable(rig, checked, checked.launch_time));
  });
  if (!refusal.empty()) found.no_lines = refusal;
  return found;
}

Explainer::Explainer(Rig& rig, bool reads_counters)
    : rig_(rig), prober_(rig), empty_time_(empty_time()) {
  no_counters_ = reads_counters ? refusal_from([&] { counters_ = rig.device().start_counters(); })
                                : kCountersNotWanted;
}

Duration Explainer::empty_time() {
  Duration time{};
  refusal_from([&] {
    time =
        quick_time_of(rig_, rig_.prepare_and_check({rig_.catalogue().find("empty"), at_size(1)}));
  });
  return time;
}

Explanation Explainer::explain(CheckedJob& checked, const Point& timed) {
  const DeviceInfo& device = rig_.device().info();
  Explanation explanation{{Case(timed)},
                          timed.summary.value_or(Summary{}).median,
                          timed.work,
                          empty_time_,
                          device.multiprocessors,
                          device.fp32_peak,
                          device.cache};
  // The other timers hold overhead, which would make every part of the GPU look idle.
  if (const TimerKind& timer = find_timer(timed.timer); !timer.calibrated && !timer.traced)
    refusal_from([&] { explanation.time = quick_time_of(rig_, checked); });
  if (const std::optional<GridSize> grid = checked.job->grid_size(); grid && grid->resident > 0)
    explanation.resident_blocks = static_cast<double>(grid->resident);
  explanation.no_counters = no_counters_;
  if (counters_) {
    explanation.no_counters = refusal_from([&] {
      explanation.counters = counters_->count(repeatable(rig_, checked, explanation.time));
    });
  }
  if (explanation.counters.empty()) explanation.probes = prober_.probe(checked);
  return explanation;
}

}  // namespace syncscope
