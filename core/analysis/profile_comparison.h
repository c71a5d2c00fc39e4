#pragma once

#include "core/analysis/comparison.h"

namespace syncscope {

// The timers of a profile's changes.
inline constexpr const char* kStepTimer = "step";
inline constexpr const char* kIdleTimer = "idle";

/// One run of a program.
struct ProfiledRun {
  const Run* run = nullptr;
  const ProgramProfile* profile = nullptr;
};

/// Those at the same values of their axes. A recording that is older than steps has none.
std::vector<std::pair<ProfiledRun, ProfiledRun>> pair_profiled_runs(std::span<const Run> baseline,
                                                                    std::span<const Run> candidate);

/// Adds a change for each loop that both have, or else for the whole run; and the details of the
/// main one: its kernels and its idle time, by their time in a step. `renames` is of kernels.
void compare_profiles(const ProfiledRun& before, const ProfiledRun& after, const Renames& renames,
                      Comparison& comparison);

/// The loop that each side's verdict rests on, and how many of its steps count as one.
struct ComparedLoop {
  std::size_t loop = 0;
  double steps = 1;
};
/// The baseline's first. None if the two have no loop in common.
std::optional<std::array<ComparedLoop, 2>> compared_loops(const ProfiledRun& before,
                                                          const ProfiledRun& after);

/// The times, the ratio and the trend of a loop's step, or of a whole run.
Change judge_steps(const ProgramLoop& before, const ProgramLoop& after, double threshold);

}  // namespace syncscope
