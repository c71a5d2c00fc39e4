#pragma once

#include <string>
#include <vector>

#include "core/model/profile.h"

namespace syncscope {

/// A part of a step. Its times are those in one step, on average.
struct ProfileNode {
  enum class Kind { branch, work, idle };

  std::string name;
  Kind kind = Kind::branch;
  Duration time{};
  double count = 0;
  Duration baseline{};                ///< Its time in the baseline, if there is one.
  Location location;                  ///< Its own line, or else that of most of its time.
  std::vector<std::size_t> paths;     ///< Among the profile's, in order.
  std::vector<std::size_t> causes;    ///< Among its loop's causes of idle time.
  std::vector<ProfileNode> children;  ///< The longest first, or the most changed.

  Duration change() const { return time - baseline; }
};

/// The name of the branch that holds what is under 1% of a step.
inline constexpr const char* kOtherNodes = "Others";

/// One loop of a profile, with so many of its steps taken as one.
struct ProfileSteps {
  const ProgramProfile* profile = nullptr;
  std::size_t loop = 0;
  double steps = 1;
};

struct TreeOptions {
  std::optional<TotalsBy> grouping;  ///< None: by callers.
  bool merges_layers = true;         ///< A model's numbered layers are one branch.
  bool has_idle = false;             ///< With a branch for the GPU's idle time.
  /// A module with only one module in it becomes one with it, and small branches share "Others".
  bool is_compact = false;
  std::optional<ProfileSteps> baseline;
};

/// GPU time from the top down. The root has all of it.
ProfileNode profile_tree(const ProfileSteps& steps, const TreeOptions& options);

/// Whether that grouping names most of the profile's GPU time, and parts it.
bool is_telling(const ProgramProfile& profile, TotalsBy grouping);

/// A path's name in the flat totals of a grouping. Empty if it has none.
std::string group_of(const CallPath& path, TotalsBy grouping);

/// The outermost caller in which the paths differ, for each of them: "train.py:31" or "backward
/// pass". None, if one of them has nearly all of the GPU's time.
std::vector<std::string> phases_of(const ProgramProfile& profile);

}  // namespace syncscope
