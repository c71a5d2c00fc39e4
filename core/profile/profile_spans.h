#pragma once

#include "core/profile/launch_totals.h"
#include "core/profile/loop_totals.h"
#include "core/timeline/process_spans.h"

namespace syncscope::trace {

/// Writes one process's share of a profile's timeline, a part at a time.
class ProfileSpans {
 public:
  explicit ProfileSpans(std::size_t process) : spans_(process) {}

  /// Before the part that they are in.
  void add_steps(TimelineWriter& writer, const TracePart& part, Scope scope,
                 std::span<const TimedStep> steps);
  /// The GPU counts as idle only where it has `worked`. The bins are by piece of work.
  void add_part(TimelineWriter& writer, const TracePart& part, std::span<const Window> selected,
                std::span<const Window> worked, std::span<const BinId> bins);

  /// These are completed once the whole trace has been read.
  const std::vector<std::pair<std::uint32_t, BinId>>& work_labels() const { return work_labels_; }
  const std::map<Scope, std::size_t>& step_lanes() const { return step_lanes_; }

 private:
  struct IdleSpan {
    PackedSpan span;
    CallIndex next = 0;  ///< Its work ended the stretch.
  };

  std::vector<IdleSpan> idle_spans(TimelineWriter& writer, const TracePart& part,
                                   std::span<const Window> worked) const;
  void add_call(TimelineWriter& writer, const TracePart& part, CallIndex index) const;
  void add_work(TimelineWriter& writer, const TracePart& part, const Work& work,
                std::span<const BinId> bins);
  void add_other_threads(TimelineWriter& writer, const TracePart& part,
                         std::span<const Window> selected) const;

  ProcessSpans spans_;
  std::vector<std::pair<std::uint32_t, BinId>> work_labels_;
  std::map<Scope, std::size_t> step_lanes_;
};

}  // namespace syncscope::trace
