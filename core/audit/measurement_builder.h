#pragma once

#include <map>
#include <vector>

#include "core/audit/measurement.h"
#include "core/audit/process_facts.h"

namespace syncscope::trace {

/// Adds up the calls and the work of the threads that serve one use of a timer.
class MeasurementBuilder {
 public:
  MeasurementBuilder(const ProcessFacts& facts, TimerSource means, const Use& use);

  void add(const ThreadQueue& queue);
  /// Only what that thread had queued before the start.
  void add_earlier(const ThreadQueue& queue);
  bool has_work() const;
  Measurement finish();
  /// After `finish`.
  std::vector<TimerPart> parts() const;

 private:
  void add_queued(const Queued& queued);
  void add_call(const Call& call);
  void add_wait(const Call& call);
  void sum_up_work();
  void look_at_kernels();
  bool is_woken_by_its_work() const;
  Time held_by_earlier_work() const;
  void measure_as_host();
  void measure_as_events();

  const ProcessFacts& facts_;
  Time from_;
  Time to_;
  Measurement timed_;
  std::vector<const Queued*> work_;  ///< What has ended, in the order of its calls.
  std::vector<const Call*> waits_;
  const Queued* first_ = nullptr;
  const Queued* last_ = nullptr;
  const Work* earlier_ = nullptr;
  Time last_wait_ = Time::min();
  Time last_call_end_{};
  Time last_work_end_ = Time::min();  ///< Before the start.
  std::optional<Time> first_start_;
  Time longest_late_{};
};

}  // namespace syncscope::trace
