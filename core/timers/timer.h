#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/device/workload.h"
#include "core/model/chart.h"
#include "core/timers/event_clock.h"

namespace syncscope {

/// What a timer times, and where.
struct Bench {
  Device& device;
  Stream& stream;
  Job& job;
  EventClock& clock;
  CacheMode cache = CacheMode::hot;
  Duration launch_time{};  ///< Roughly, from an earlier launch.
  Tracer* tracer = nullptr;
  /// Queues what must come between two launches: restoring inputs, or a flush. Null if nothing
  /// must.
  std::function<void(Stream&)> between;
};

class Timer : public Resource {
 public:
  /// One measurement. The stream is idle before it, and the caller drains it afterwards.
  virtual Duration sample() = 0;
  /// The step in which it reads; zero for the host's clock.
  virtual Duration tick() const { return {}; }
  /// What the naive timer would have read for the last sample, if this one can tell.
  virtual std::optional<Duration> naive_reading() const { return std::nullopt; }
};

// Where a process's buffers and threads land moves all its samples alike, so no count of samples
// shows it. It is larger for a timer that has the host between its two timestamps.
inline constexpr Duration kDeviceDrift{0.5};
inline constexpr Duration kHostDrift{2};

struct TimerKind {
  std::string name;
  std::string title;
  std::string description;
  Color color = Color::grey;
  int trust = 0;              ///< The most trusted timer of a sweep stands for the true time.
  bool apparent = false;      ///< It stops before the work does, so its rates are not real.
  bool holds_stream = false;  ///< It cannot time a call that waits for the stream.
  bool reads_events = false;
  bool calibrated = false;  ///< The device's fixed cost comes off its summary.
  bool traced = false;      ///< It needs the profiler, which slows launches, so it runs last.
  bool needs_gpu = false;
  bool includes_naive = false;  ///< Its samples give the naive timer's measurements too.
  bool is_back_to_back =
      false;              ///< It times a run of launches with their gaps, and not one launch.
  bool sustains = false;  ///< It takes seconds and heats the GPU, so it runs after the rest.
  Duration drift{};       ///< A comparison allows this much between two runs of the same work.
  std::unique_ptr<Timer> (*make)(const Bench&) = nullptr;

  Stroke stroke() const { return apparent ? Stroke::dashed : Stroke::solid; }
};

const std::vector<TimerKind>& timer_kinds();
/// Throws InputError.
const TimerKind& find_timer(std::string_view name);
/// As find_timer, but a name from elsewhere gets a plain description.
TimerKind describe_timer(const std::string& name);
/// The same, but a column of a user's table is none of our timers, whatever its name.
TimerKind describe_timer(const Run& run, const std::string& name);

template <class Method>
std::unique_ptr<Timer> make_timer(const Bench& bench) {
  return std::make_unique<Method>(bench);
}

TimerKind naive_timer();
TimerKind synced_timer();
TimerKind events_timer();
TimerKind gated_timer();
TimerKind calibrated_timer();
TimerKind graph_timer();
TimerKind cupti_timer();
TimerKind loop_timer();
TimerKind sustained_timer();

}  // namespace syncscope
