#pragma once

#include "core/profile/step_finder.h"
#include "core/profile/trace_part.h"
#include "core/statistics/thinned_samples.h"

namespace syncscope::trace {

/// A step lasts from the end of the previous one's work to the end of its own, on the GPU.
struct TimedStep : FoundStep {
  Window window;
  Time busy{};
  std::size_t number = 0;
  std::uint32_t launches = 0;
  bool is_annotated = false;
  bool holds_loop = false;
  bool is_steady = false;

  Time time() const { return window.to - window.from; }
};

std::vector<TimedStep> time_steps(const TracePart& part, const FoundLoop& loop,
                                  std::size_t first_number);

/// What is known of a loop, or of a whole run, from the parts so far.
class LoopTotals {
 public:
  /// Marks the steady ones among the steps that the part's scopes select, there and in the scopes.
  void add_steps(TracePart& part, const FoundLoop& loop, std::vector<TimedStep>& steps);
  /// For the whole run.
  void add_stretch(Time length, Time busy);
  void add_call(const TracePart& part, CallIndex index);
  void add_idle(PlaceId place, Time time);
  /// Once their idle time has been added.
  void describe_slow_steps(const TracePart& part, const std::vector<TimedStep>& steps);

  /// The GPU's idle time while the host did that.
  Time idle_for(HostActivity activity, const HostPlaces& places) const;
  ProgramLoop finish(const HostPlaces& places) const;

  std::size_t steps_seen = 0;
  bool is_marked = false;
  bool has_kernels = false;

 private:
  SlowStep describe(const TracePart& part, const TimedStep& step, const TimedStep& usual) const;

  ProgramLoop loop_;
  Time total_{};
  Time busy_{};
  std::array<Time, kNames<HostActivity>.size()> host_times_{};
  std::size_t waits_ = 0;
  std::size_t launches_ = 0;
  Time slow_from_ = Time::max();  ///< In the latest part.
  ThinnedSamples times_;
  ThinnedSamples busy_times_;
  ThinnedSamples launch_calls_;
  BatchMeans batches_;
  std::vector<Time> idle_;  ///< By place.
};

}  // namespace syncscope::trace
