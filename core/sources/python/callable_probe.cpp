#include "core/sources/python/callable_probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <memory>

#include "core/device/watchdog.h"
#include "core/model/errors.h"
#include "core/sources/call_trace.h"

namespace syncscope {
namespace {

/// The third call is the first in which torch.compile replays a graph.
constexpr int kWarmingCalls = 3;
/// A stream takes about a thousand launches before the host must wait for room.
constexpr std::size_t kLaunchesThatFit = 500;

/// About how long a waiting thread takes to wake up and launch.
constexpr Duration kWorkersStart = std::chrono::milliseconds(1);

/// Far less than a gate holds.
constexpr Duration kLongestPlainCall = std::chrono::milliseconds(1);

constexpr std::string_view kOnOtherStreams = "its work is not all on the caller's stream";
constexpr std::string_view kTooLongToHold = "it is too long to be queued behind a gate";
constexpr std::string_view kUnwatched =
    "without the profiler, it is not known which streams it uses";
constexpr std::string_view kOnTheHost = "it runs on the host, outside the CPU queue";

/// Compiling may take minutes, but the work that is then left on the GPU does not.
void drain_in_time(Device& device, Watchdog* watchdog) {
  const Watchdog::Watch watch(watchdog, std::chrono::seconds(30));
  device.drain();
}

void require_same_device(const Placement& placement, const DeviceInfo& device) {
  if (!placement.gpu) return;
  const std::string used = fmt::format("cuda:{}", *placement.gpu);
  if (used != device.id)
    throw PointError(Status::failed, fmt::format("it runs on {}, but the device being timed is {}",
                                                 used, device.id));
}

/// One callable under the profiler, with a marker on the caller's stream to each side of its work.
class CallableProbe {
 public:
  CallableProbe(Callable& callable, Device& device, Tracer& tracer, const Placement& placement)
      : callable_(callable),
        device_(device),
        tracer_(tracer),
        stream_(device.borrow_stream(placement.stream.value_or(0))),
        marker_(device.allocate(MemoryKind::device, kMarkerBytes)),
        ours_(mark_stream(tracer, *stream_, *marker_)),
        has_stream_(placement.stream.has_value()) {}

  LaunchTraits run(TrialResult& seen) {
    mark();
    free_time_ = host_time_of(device_, [&] { callable_.call(); });
    const Duration returned = device_.now();
    mark();
    callable_.settle();
    if (may_have_worker()) device_.pause(kWorkersStart);
    device_.drain();
    CallTrace trace = collect_call(tracer_, ours_.stream);
    seen.leaves_work_to_thread = seen.leaves_work_to_thread || is_queued_later(trace, returned);
    std::vector<std::string> escaped = work_outside(trace.work, ours_.stream);
    drop_markers(trace);
    seen.waits = std::ranges::any_of(
        trace.calls, [](const TracedCall& call) { return call.name.ends_with("Synchronize"); });
    LaunchTraits traits{.pieces = trace.work.size(), .is_idle = trace.work.empty()};
    if (!seen.waits && !traits.is_idle && has_stream_) {
      const Hold hold = hold_behind_gate(escaped);
      seen.waits = hold == Hold::waited && traits.pieces < kLaunchesThatFit;
      if (hold != Hold::held && !seen.waits) traits.eludes_events = kTooLongToHold;
    }
    // Also where the streams are joined: a short piece that is not would pass for one that is.
    if (!trace.keeps_to_stream) traits.eludes_events = kOnOtherStreams;
    if (has_stream_) seen.escaped = std::move(escaped);
    seen.leaves_stream = !seen.escaped.empty();
    traits.waits = seen.waits;
    note_trace(trace, seen);
    return traits;
  }

 private:
  enum class Hold { held, waited, outlasted };

  void mark() { stream_->clear(marker_->data(), kMarkerBytes); }

  /// A framework that keeps its stream to itself may have threads of its own.
  bool may_have_worker() const {
    return has_stream_ && callable_.other_threads() != OtherThreads::none;
  }

  /// Whether another thread queues work after the call has returned, and not all the time.
  bool is_queued_later(const CallTrace& trace, Duration returned) {
    const auto is_late = [&](const TracedWork& work) { return work.issued > returned; };
    // One is the marker.
    if (!may_have_worker() || std::ranges::count_if(trace.work, is_late) < 2) return false;
    device_.pause(20 * kWorkersStart);
    device_.drain();
    tracer_.collect();
    device_.pause(4 * kWorkersStart);
    device_.drain();
    return tracer_.collect().empty();
  }

  void drop_markers(CallTrace& trace) const {
    std::vector<TracedWork>& work = trace.work;
    if (std::ranges::count(work, ours_.stream, &TracedWork::stream) < 2)
      throw PointError(Status::failed, "the profiler lost its records of the call");
    work.erase(std::ranges::find(work, ours_.stream, &TracedWork::stream));
    const auto is_ours = [&](const TracedWork& one) { return one.stream == ours_.stream; };
    work.erase(std::find_if(work.rbegin(), work.rend(), is_ours).base() - 1);
    for (const TracedWork& one : work) {
      if (one.gpu != ours_.gpu) require_same_device({.gpu = one.gpu}, device_.info());
    }
  }

  /// While the stream is held, work that does not wait for it starts, however short it is.
  Hold hold_behind_gate(std::vector<std::string>& escaped) {
    if (device_.read_conditions().launches_block) return Hold::outlasted;
    const auto gate = device_.make_gate();
    Duration held_time{};
    // One timeout may be this thread losing its core.
    for (int attempt = 0; attempt < 2; ++attempt) {
      gate->close(*stream_, {});
      try {
        mark();
        held_time = host_time_of(device_, [&] { callable_.call(); });
        mark();
      } catch (...) {
        gate->open();
        throw;
      }
      device_.pause(std::chrono::microseconds(100));
      gate->open();
      callable_.settle();
      device_.drain();
      const std::vector<TracedWork> traced = tracer_.collect();
      if (gate->timed_out()) continue;
      escaped = work_outside(traced, ours_.stream);
      return Hold::held;
    }
    return held_time > free_time_ * 1.5 ? Hold::waited : Hold::outlasted;
  }

  Callable& callable_;
  Device& device_;
  Tracer& tracer_;
  std::unique_ptr<Stream> stream_;
  std::unique_ptr<Buffer> marker_;
  TracedWork ours_;
  bool has_stream_;
  Duration free_time_{};
};

/// It neither queues work nor waits, and a launch comes with it.
bool only_prepares_launch(const TracedCall& call) {
  constexpr std::array kWords{"Get",         "LaunchKernel", "CallConfiguration",
                              "IsCapturing", "SetAttribute", "SetDevice",
                              "Current",     "LastError",    "Occupancy"};
  return std::ranges::any_of(
      kWords, [&](const char* word) { return call.name.find(word) != std::string::npos; });
}

/// Whether a call does nothing but launch one kernel on the caller's stream, at once. Then a trace
/// of its work would add nothing.
bool note_lone_launch(Callable& callable, Device& device, Tracer& tracer, TrialResult& seen) {
  const Placement placement = callable.placement();
  if (!placement.stream || placement.is_profiled) return false;
  device.drain();
  tracer.collect();
  const Duration time = host_time_of(device, [&] { callable.call(); });
  CallTrace trace{tracer.collect(), tracer.calls()};
  bool is_alone = time < kLongestPlainCall && trace.work.size() == 1 &&
                  trace.work.front().stream_handle == placement.stream &&
                  std::ranges::all_of(trace.calls, only_prepares_launch);
  if (is_alone && callable.other_threads() != OtherThreads::none) {
    device.pause(kWorkersStart);
    is_alone = tracer.collect().empty();
  }
  device.drain();
  if (!is_alone) return false;
  require_same_device({.gpu = trace.work.front().gpu}, device.info());
  note_trace(trace, seen);
  return true;
}

/// The calls after the first, each on the inputs as they were. Gives whether one left work behind.
bool finish_warming(WatchedCallable& callable, Device& device, Watchdog* watchdog) {
  bool leaves_work = false;
  for (int call = 1; call < kWarmingCalls; ++call) {
    if (callable.arrays) callable.arrays->restore();
    const Duration time = host_time_of(device, [&] {
      callable.code->run(std::nullopt);
      drain_in_time(device, watchdog);
    });
    leaves_work = leaves_work || callable.code->other_threads() == OtherThreads::finishing_its_work;
    if (time > std::chrono::seconds(1)) break;
  }
  if (callable.arrays) callable.arrays->restore();
  return leaves_work;
}

void call_first(Callable& callable, Device& device, Watchdog* watchdog) {
  callable.run(std::nullopt);
  drain_in_time(device, watchdog);
  require_same_device(callable.placement(), device.info());
}

void note_arrays(const WatchedArrays& arrays, TrialResult& seen) {
  Bytes zeros;
  Bytes read;
  for (const WatchedArrays::Entry& entry : arrays.entries()) {
    const Array& array = entry.array;
    if (array.is_on_device) seen.arrays = seen.arrays + array.bytes();
    if (entry.use == ArrayUse::updated)
      (entry.was_lost ? seen.not_restored : seen.restored).push_back(array.name);
    if (entry.use != ArrayUse::read || !array.is_on_device || !is_real(array.view.scalar)) continue;
    read = read + array.bytes();
    if (entry.first.low != 0 || entry.first.high != 0 || entry.first.finite < array.view.count)
      continue;
    zeros = zeros + array.bytes();
    seen.zeros.push_back(array.name);
  }
  if (zeros * 2 < read) seen.zeros.clear();
}

/// After its first call.
void learn_and_warm_up(WatchedCallable& callable, Device& device, Watchdog* watchdog,
                       CallableProfile& profile) {
  if (callable.arrays) {
    callable.arrays->learn();
    note_arrays(*callable.arrays, profile.seen);
    profile.uses = callable.arrays->uses();
  }
  profile.seen.leaves_work_to_thread = finish_warming(callable, device, watchdog);
  profile.seen.arrays = profile.seen.arrays + callable.code->bytes_of_results();
}

}  // namespace

void warm_up(WatchedCallable& callable, Device& device, Watchdog* watchdog) {
  call_first(*callable.code, device, watchdog);
  finish_warming(callable, device, watchdog);
}

CallableProfile probe_callable(WatchedCallable& callable, Device& device, Watchdog* watchdog) {
  CallableProfile profile{
      .traits = {.eludes_events = device.info().is_gpu ? kUnwatched : kOnTheHost}};
  std::unique_ptr<Tracer> tracer;
  const auto with_profiler = [&](const std::function<void()>& action) {
    try {
      if (device.info().is_gpu && profile.seen.why_not_profiled.empty()) action();
    } catch (const PointError& error) {
      if (error.status() != Status::unsupported) throw;
      profile.seen.why_not_profiled = error.what();
    }
  };
  drain_in_time(device, watchdog);
  // The first calls may compile, tune and capture graphs, and their work need only be counted.
  with_profiler([&] { tracer = device.start_tracing(Tracing::calls); });
  call_first(*callable.code, device, watchdog);
  bool worked_at_first = false;
  with_profiler([&] { worked_at_first = !tracer->collect().empty(); });
  learn_and_warm_up(callable, device, watchdog, profile);
  with_profiler([&] {
    if (note_lone_launch(*callable.code, device, *tracer, profile.seen)) {
      profile.traits = {.pieces = 1};
      return;
    }
    tracer.reset();
    tracer = device.start_tracing(Tracing::work_and_calls);
    profile.traits = CallableProbe(*callable.code, device, *tracer, callable.code->placement())
                         .run(profile.seen);
    profile.seen.works_once = profile.traits.is_idle && worked_at_first;
  });
  profile.traits.works_in_place = callable.arrays && callable.arrays->needs_restoring();
  if (callable.arrays) callable.arrays->restore();
  return profile;
}

std::vector<std::string> work_outside(std::span<const TracedWork> traced, int ours) {
  // Two streams' stamps can differ by a tick of the coarsest clock.
  constexpr Duration kSlack{1.1};
  Duration from = Duration::max();
  Duration to = Duration::min();
  for (const TracedWork& work : traced) {
    if (work.stream != ours) continue;
    from = std::min(from, work.end);
    to = std::max(to, work.start);
  }
  std::vector<std::string> names;
  for (const TracedWork& work : traced) {
    const bool is_outside = work.start + kSlack < from || work.end - kSlack > to;
    if (work.stream != ours && is_outside && std::ranges::count(names, work.name) == 0)
      names.push_back(work.name);
  }
  return names;
}

}  // namespace syncscope
