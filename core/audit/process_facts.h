#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/trace/queues.h"

namespace syncscope::trace {

/// What is known of a whole process, and bears on each of its timers.
class ProcessFacts {
 public:
  ProcessFacts(const ProcessTrace& process, const std::vector<ThreadQueue>& queues);

  const ProcessTrace& process() const { return process_; }
  /// Whether a compiler for kernels read the clock at this site.
  bool is_compiler(SiteId site) const { return compiler_sites_[site]; }
  /// Whether an autotuner recorded this event.
  bool is_autotuning(const Call& call) const {
    return autotuner_sites_[process_.operands[call.operands].script];
  }
  /// Whether a library recorded this event, and at once waited for it and asked for its time.
  bool is_trial(const Call& call) const { return trials_.contains(&call); }
  /// Whether a profiler of the program's started or stopped at this read.
  bool is_profiler(const Read& read) const {
    return read.clock >= wire::Clock::profile_on || profiler_sites_[read.site];
  }
  /// Whether the stream of some thread was being captured all that time.
  bool is_capturing(Time from, Time to) const;
  std::span<const Work* const> work_of(const Call& call) const;
  /// For a launch that took a sliver of the time of the first with the same arguments: that one.
  const Work* far_longer_twin(const Queued& queued) const;
  /// The device memory that it held then.
  Bytes footprint_at(Time time) const;
  /// For a graph's launch: the longest kernel that ran during its capture, instead of joining it.
  const Work* escaped_from(const Call& launch) const;

 private:
  void follow_memory(const std::vector<const Call*>& calls);
  void find_trials(const ThreadTrace& thread);
  void find_slivers(const ThreadQueue& queue);
  void follow_graphs(const std::vector<const Call*>& calls, const std::vector<ThreadQueue>& queues);

  const ProcessTrace& process_;
  std::vector<bool> compiler_sites_;
  std::vector<bool> autotuner_sites_;
  std::vector<bool> profiler_sites_;
  std::unordered_set<const Call*> trials_;
  std::vector<Window> captures_;   ///< In order.
  std::vector<const Work*> work_;  ///< By correlation id.
  std::unordered_map<const Work*, const Work*> longer_twins_;
  std::vector<std::pair<Time, Bytes>> footprints_;
  std::unordered_map<const Call*, const Work*> escaped_;
};

}  // namespace syncscope::trace
