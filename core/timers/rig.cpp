#include "core/timers/rig.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/format.h"
#include "core/statistics/statistics.h"
#include "core/statistics/ticks.h"
#include "core/timers/sampler.h"
#include "core/timers/sustained.h"

namespace syncscope {
namespace {

/// What a sample may take beyond its launch: a flush, a capture or the profiler's bookkeeping.
constexpr Duration kSampleSlack = std::chrono::seconds(2);

/// Checking a launch disturbs the cache, which only one this long does not notice.
constexpr Duration kAlwaysChecked = std::chrono::milliseconds(5);

/// How many sets of buffers a job needs. Throws `unsupported` when the cache's size is unknown.
Size copies_for(const Subject& subject, Bytes cache) {
  const Bytes footprint = subject.workload.work(subject.at).footprint;
  if (subject.cache != CacheMode::hot && cache.count == 0)
    throw PointError(Status::unsupported, "the size of this device's cache is unknown");
  if (subject.cache != CacheMode::rotate || footprint.count == 0) return 1;
  return ((cache * 4).count - 1) / footprint.count + 1;
}

void require_fit(const TimerKind& timer, const WorkloadInfo& workload, const LaunchTraits& traits) {
  if (timer.holds_stream && workload.blocks_host) {
    throw PointError(
        Status::unsupported,
        "the call does part of the work on the host, so the gated timers cannot time it");
  }
  if (traits.is_idle && !timer.apparent) throw PointError(Status::failed, kNoGpuWork);
  if (timer.reads_events && !traits.eludes_events.empty())
    throw PointError(Status::unsupported,
                     "events cannot time it: " + std::string(traits.eludes_events),
                     NoTimeReason::events_miss_work);
  if (timer.holds_stream && traits.waits)
    throw PointError(
        Status::unsupported,
        "the function synchronises with the device, so the gated timers cannot time it",
        NoTimeReason::call_synchronises);
}

/// A naive sample costs a whole launch, and is wrong by far more than its noise.
Sampling sampling_for(const TimerKind& timer, Sampling sampling) {
  if (!timer.apparent) return sampling;
  sampling.time_limit /= 4;
  sampling.precision = std::max(sampling.precision, 0.05);
  return sampling;
}

/// More precision is of no use, where the next process will read differently by five times as much.
Duration floor_of(const TimerKind& timer) {
  return (timer.apparent ? kHostDrift : timer.drift) / 5;
}

/// What a reader of the bare numbers must know.
std::string note_on(const Point& point, const Summary& summary, const WorkloadInfo& workload,
                    const TimerKind& timer, const DeviceInfo& device) {
  std::vector<std::string> notes;
  if (timer.apparent) notes.emplace_back("apparent: the timer does not wait for the work");
  if (workload.is_bandwidth_test() && !device.is_gpu) {
    notes.emplace_back(point.work.bytes > 0 ? "host memory bandwidth"
                                            : "host memory, from the CPU");
  }
  notes.push_back(workload.accounting);
  if (!point.settled) notes.emplace_back("did not reach the requested precision");
  if (summary.outliers > 0) notes.push_back(format_plural(summary.outliers, "outlier") + " kept");
  return join(notes, "; ");
}

}  // namespace

Rig::Rig(Device& device, const Catalogue& catalogue, Emit emit, std::stop_token stop,
         Watchdog* watchdog)
    : device_(device),
      catalogue_(catalogue),
      emit_(std::move(emit)),
      stop_(std::move(stop)),
      watchdog_(watchdog),
      stream_(device.make_stream()),
      pool_(device),
      clock_(device, catalogue) {}

void Rig::require_room(const Subject& subject) {
  const Workload& workload = subject.workload;
  workload.require_built(subject.at);
  if (const std::string reason = workload.unsupported_on(device_.info()); !reason.empty()) {
    throw PointError(Status::unsupported, reason);
  }
  const Bytes needed =
      workload.device_memory(subject.at) * copies_for(subject, device_.info().cache);
  // Asking takes longer than a small size does, and the allocation itself still has its say.
  if (needed < Bytes{64 * kMi}) return;
  if (const Bytes free = device_.free_memory(); needed > free) {
    throw PointError(Status::out_of_memory, fmt::format("it needs {}, and {} is available",
                                                        format_bytes(needed), format_bytes(free)));
  }
}

std::unique_ptr<Job> Rig::prepare(const Subject& subject) {
  throw_if_stopped(stop_);
  require_room(subject);
  if (const TrialResult* const seen = subject.workload.run_test_launches(
          device_, *stream_, {.at = subject.at, .stop = stop_, .watchdog = watchdog_})) {
    TrialResult record = *seen;
    static_cast<Case&>(record) = subject.as_case();
    if (tested_.insert(record).second) emit(std::move(record));
    require_room(subject);
  }
  return subject.workload.prepare(device_, *stream_, pool_,
                                  {.at = subject.at,
                                   .copies = copies_for(subject, device_.info().cache),
                                   .stop = stop_,
                                   .watchdog = watchdog_});
}

CheckedJob Rig::prepare_and_check(const Subject& subject) {
  CheckedJob checked{subject, prepare(subject)};
  const CheckResult result = checked.job->check(checked.job->stream_or(*stream_));
  checked.relative_error = result.relative_error;
  checked.launch_time = result.launch_time;
  // A first launch may include loading its code, which a copy does not have.
  if (subject.workload.info().is_bandwidth_test()) return checked;
  checked.launch_time = launch_once(*checked.job);
  return checked;
}

void Rig::make_ready(const CheckedJob& checked) {
  Stream& stream = checked.job->stream_or(*stream_);
  checked.job->restore(stream);
  if (checked.subject.cache != CacheMode::cold) return;
  device_.release_kept_cache();
  queue_flush(stream);
  stream.synchronize();
}

void Rig::queue_flush(Stream& stream) {
  // Twice the cache, since lines are not evicted strictly by age.
  const Bytes cache = device_.info().cache;
  const Bytes flushed = std::max(cache, std::min(cache * 2, Bytes{256 * kMi}));
  if (!flush_buffer_) flush_buffer_ = device_.allocate(MemoryKind::device, flushed);
  stream.clear(flush_buffer_->data(), flushed);
}

Bench Rig::bench_for(const CheckedJob& checked, CacheMode cache, Tracer* tracer) {
  Job& job = *checked.job;
  Bench bench{device_, job.stream_or(*stream_), job, clock_, cache, checked.launch_time, tracer};
  if (job.traits().works_in_place || cache == CacheMode::cold) {
    bench.between = [this, &job, cache](Stream& stream) {
      job.queue_restore(stream);
      if (cache == CacheMode::cold) queue_flush(stream);
    };
  }
  return bench;
}

Duration Rig::read_sample(const CheckedJob& checked, Timer& timer, bool is_checked) {
  Stream& stream = checked.job->stream_or(*stream_);
  if (is_checked) checked.job->poison_outputs();
  Duration sample{};
  {
    // A loop makes more than one launch.
    const Watchdog::Watch watch(watchdog_, kSampleSlack + checked.launch_time);
    make_ready(checked);
    sample = timer.sample();
    stream.synchronize();
  }
  if (is_checked) checked.job->check_afterwards(stream);
  return sample;
}

Point Rig::measure_sustained(const CheckedJob& checked, std::optional<Sampling> sampling,
                             const Emit& show) {
  constexpr Duration kLiveStep = std::chrono::milliseconds(100);
  const TimerKind& timer = find_timer("sustained");
  const auto loop = timer.make(bench_for(checked, CacheMode::hot, nullptr));
  SoakClock clock(sampling);
  Soak soak{checked.subject.as_case()};
  const Duration began = device_.now();
  for (Duration shown{};;) {
    throw_if_stopped(stop_);
    const Duration time = read_sample(checked, *loop, false);
    const Sensors sensors = device_.read_sensors().value_or(Sensors{});
    const Duration load = device_.now() - began;
    soak.readings.push_back({load, time / checked.job->repeats(), sensors.sm_mhz, sensors.watts});
    const bool is_done = clock.take(load, time, sensors);
    soak.sensors = clock.sensors();
    if (is_done) break;
    if (load < shown + kLiveStep) continue;
    shown = load;
    show(soak);
    soak.readings.clear();
  }
  checked.job->check_afterwards(checked.job->stream_or(*stream_));
  Point point = blank_point(checked.subject, timer.name);
  complete(point, clock.samples(), checked, timer);
  soak.time = point.summary.value_or(Summary{}).median;
  if (soak.sensors != Sensors{}) point.sensors = soak.sensors;
  point.joules = soak.joules();
  show(std::move(soak));
  return point;
}

Duration Rig::launch_once(Job& job) {
  throw_if_stopped(stop_);
  const Watchdog::Watch watch(watchdog_, kSampleSlack);
  Stream& stream = job.stream_or(*stream_);
  job.restore(stream);
  return host_time_of(device_, [&] {
    job.launch(stream);
    stream.synchronize();
  });
}

Point Rig::measure(const CheckedJob& checked, const TimerKind& timer, const Sampling& sampling,
                   Tracer* tracer) {
  return take_point(checked, timer, sampling_for(timer, sampling), tracer, nullptr);
}

std::vector<Point> Rig::measure_with_naive(const CheckedJob& checked, const TimerKind& timer,
                                           const Sampling& sampling) {
  Samples early;
  Point whole = take_point(checked, timer, sampling, nullptr, &early.values);
  const TimerKind& naive = find_timer("naive");
  early.values.erase(early.values.begin(), early.values.end() - std::ssize(whole.samples));
  early.settled =
      sampling.count || is_precise(early.values, sampling_for(naive, sampling).precision,
                                   {.device = device_, .floor = floor_of(naive)});
  Point point = blank_point(checked.subject, naive.name);
  point.sensors = whole.sensors;
  complete(point, std::move(early), checked, naive);
  return {std::move(point), std::move(whole)};
}

Point Rig::take_point(const CheckedJob& checked, const TimerKind& timer, const Sampling& sampling,
                      Tracer* tracer, std::vector<Duration>* naive) {
  const Subject& subject = checked.subject;
  const WorkloadInfo& workload = subject.workload.info();
  require_fit(timer, workload, checked.job->traits());
  if (timer.sustains && subject.cache == CacheMode::cold)
    throw PointError(Status::unsupported,
                     "flushing the cache would change the load; use the cache mode rotate");
  if (timer.sustains) return measure_sustained(checked, sampling, emit_);
  const double repeats = checked.job->repeats();
  Point point = blank_point(subject, timer.name);
  if (timer.calibrated) {
    point.correction = calibration().fixed_cost / repeats;
    point.correction_error = calibration().uncertainty / repeats;
  }

  const auto range =
      device_.annotate(join({point.workload, point.has_size() ? std::to_string(point.size()) : "",
                             format_parameters(point.at), timer.name},
                            " "));
  const auto method = timer.make(bench_for(checked, subject.cache, tracer));
  const bool has_reference = checked.job->traits().has_reference;
  const bool checks_each = has_reference && checked.launch_time >= kAlwaysChecked;
  // The sampler judges whole launches, so that its floor does not swamp a repeat's time.
  const auto read = [&] {
    const Duration sample = read_sample(checked, *method, checks_each);
    if (naive) naive->push_back(method->naive_reading().value_or(Duration{}));
    return sample;
  };
  Duration tick = method->tick();
  Samples samples = take_samples({device_, read, checked.launch_time, point.correction * repeats,
                                  tick, floor_of(timer), kShortestSpan / (timer.apparent ? 4 : 1)},
                                 sampling, stop_);
  point.sensors = device_.read_sensors();
  if (!checks_each) checked.job->check_afterwards(checked.job->stream_or(*stream_));
  // The last sample may have passed on an earlier one's outputs.
  for (int more = has_reference && !checks_each ? 2 : 0; more > 0; --more)
    read_sample(checked, *method, true);
  // The profiler may have a finer clock than events do.
  if (timer.traced && lies_on_grid(samples.values, clock_.tick())) tick = clock_.tick();
  point.tick = tick / repeats;

  complete(point, std::move(samples), checked, timer);
  return point;
}

void Rig::complete(Point& point, Samples samples, const CheckedJob& checked,
                   const TimerKind& timer) const {
  point.samples = std::move(samples.values);
  for (Duration& sample : point.samples) sample /= checked.job->repeats();
  point.settled = samples.settled;
  point.summary = summarize(point);
  point.note =
      note_on(point, *point.summary, checked.subject.workload.info(), timer, device_.info());
}

void Rig::reuse(const Calibration& recent) {
  recent_ = recent;
  clock_.assume(recent.tick);
}

const Calibration& Rig::calibration() {
  if (!calibration_) {
    try {
      calibration_ = recent_ ? *recent_ : calibrate(*this);
    } catch (const PointError& error) {
      if (error.status() != Status::unsupported) throw;
      throw PointError(Status::unsupported,
                       fmt::format("it cannot be calibrated: {}", error.what()));
    }
    emit(*calibration_);
  }
  return *calibration_;
}

Point blank_point(const Subject& subject, const std::string& timer) {
  Point point{subject.as_case(), timer};
  point.work = subject.workload.work(subject.at);
  point.launch = subject.workload.launch_of(subject.at);
  return point;
}

Point point_without_time(const Subject& subject, const std::string& timer,
                         const PointError& error) {
  Point point = blank_point(subject, timer);
  point.status = error.status();
  point.note = error.what();
  point.reason = error.reason();
  return point;
}

}  // namespace syncscope
