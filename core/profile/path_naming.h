#pragma once

#include "core/model/timeline.h"
#include "core/profile/launch_totals.h"

namespace syncscope::trace {

/// One of a timeline's labels, and where its work was counted.
struct WorkLabel {
  std::uint32_t label = 0;
  BinHome home;
};

/// Gives the paths their kernels' short names, and them and the rows their titles. It puts the
/// paths in order, the longest first, and points the labels at both.
void name_paths(std::vector<CallPath>& paths, std::vector<KernelRows::NamedRow>& rows,
                std::span<const WorkLabel> labels, Timeline& timeline);

}  // namespace syncscope::trace
