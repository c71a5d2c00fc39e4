#pragma once

#include "core/model/recording.h"
#include "core/timeline/timeline_index.h"

namespace syncscope::trace {

/// A part of a timeline.
struct Stretch {
  Window time;
  std::optional<StepRange> steps;  ///< If it is whole steps: their positions in the index.

  bool operator==(const Stretch&) const = default;
};

/// The steps from one position up to another, of which there must be one.
Stretch stretch_of_steps(const TimelineIndex& index, StepRange positions);

/// Whether the timeline is a profile's, with all that a stretch of it needs.
bool can_select_from(const Run& run, const Timeline& timeline);

/// The profile of a stretch of a run's timeline, with no points and no timeline. Its paths are the
/// run's, in their order. Its kernels have their means for medians.
Run selected_run(const Run& run, const TimelineIndex& index, const Stretch& stretch);

}  // namespace syncscope::trace
