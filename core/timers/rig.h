#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <vector>

#include "core/device/catalogue.h"
#include "core/device/watchdog.h"
#include "core/model/errors.h"
#include "core/model/recording.h"
#include "core/timers/sampler.h"
#include "core/timers/timer.h"

namespace syncscope {

/// Runs an action, and gives the reason if it could not be done. Throws only what ends the run.
inline std::string refusal_from(const std::function<void()>& action) {
  try {
    action();
    return {};
  } catch (const PointError& error) {
    if (error.ends_run()) throw;
    return error.what();
  }
}

/// A case, with its workload looked up.
struct Subject {
  const Workload& workload;
  Coordinates at;
  CacheMode cache = CacheMode::hot;

  Size size() const { return size_in(at); }
  Case as_case() const { return {workload.info().name, at, cache}; }
};

/// A subject that has passed its check and is ready to be timed.
struct CheckedJob {
  Subject subject;
  std::unique_ptr<Job> job;
  Duration launch_time{};     ///< Of one warm launch, with its synchronisation.
  double relative_error = 0;  ///< See CheckResult.
};

/// A device set up for one run. Sweeps and experiments both measure through it.
class Rig {
 public:
  Rig(Device& device, const Catalogue& catalogue, Emit emit, std::stop_token stop,
      Watchdog* watchdog = nullptr);

  Device& device() const { return device_; }
  Stream& stream() const { return *stream_; }
  EventClock& clock() { return clock_; }
  BufferPool& pool() { return pool_; }
  const Catalogue& catalogue() const { return catalogue_; }
  const std::stop_token& stop() const { return stop_; }
  Watchdog* watchdog() const { return watchdog_; }
  void emit(Record record) const { emit_(std::move(record)); }

  /// Throws `unsupported` or `out-of-memory` for a subject that cannot run here.
  void require_room(const Subject& subject);
  /// Allocates and fills. It launches nothing but the test launches of a user's code.
  std::unique_ptr<Job> prepare(const Subject& subject);
  /// Puts the inputs and the cache as a sample needs them, and leaves the stream idle.
  void make_ready(const CheckedJob& checked);
  /// Waits for it, and gives the host's time for both.
  Duration launch_once(Job& job);
  CheckedJob prepare_and_check(const Subject& subject);

  /// A point that is `ok`, or a PointError.
  Point measure(const CheckedJob& checked, const TimerKind& timer, const Sampling& sampling,
                Tracer* tracer = nullptr);
  /// By a timer that `includes_naive`: the naive timer's point and its own, from the same launches.
  std::vector<Point> measure_with_naive(const CheckedJob& checked, const TimerKind& timer,
                                        const Sampling& sampling);

  /// Runs it back to back, and hands the soak's records to `show` as they come. See SoakClock for
  /// `sampling`.
  Point measure_sustained(const CheckedJob& checked, std::optional<Sampling> sampling,
                          const Emit& show);

  /// Measured at the first call, and emitted then. Throws PointError.
  const Calibration& calibration();

  /// Takes one that this process has just measured on this device, in place of measuring it.
  void reuse(const Calibration& recent);

 private:
  void queue_flush(Stream& stream);
  Bench bench_for(const CheckedJob& checked, CacheMode cache, Tracer* tracer);
  /// With a watch on it, and the inputs and the cache made ready. `is_checked`: its outputs are
  /// poisoned before it, and compared after it.
  Duration read_sample(const CheckedJob& checked, Timer& timer, bool is_checked);
  /// Given `naive`, it also holds that timer's samples of the same launches.
  Point take_point(const CheckedJob& checked, const TimerKind& timer, const Sampling& sampling,
                   Tracer* tracer, std::vector<Duration>* naive);
  void complete(Point& point, Samples samples, const CheckedJob& checked,
                const TimerKind& timer) const;

  Device& device_;
  const Catalogue& catalogue_;
  Emit emit_;
  std::stop_token stop_;
  Watchdog* watchdog_;
  std::unique_ptr<Stream> stream_;
  BufferPool pool_;
  std::unique_ptr<Buffer> flush_buffer_;
  EventClock clock_;
  std::optional<Calibration> calibration_;
  std::optional<Calibration> recent_;
  std::set<Case> tested_;
};

/// Measures what a gated pair of events adds to a kernel: the gated time of a few short ones, less
/// their time by the profiler, or without that in a graph of many. Throws PointError.
Calibration calibrate(Rig& rig);

/// A subject's point before it is timed.
Point blank_point(const Subject& subject, const std::string& timer);
/// The point that says why a subject has no time.
Point point_without_time(const Subject& subject, const std::string& timer, const PointError& error);

}  // namespace syncscope
