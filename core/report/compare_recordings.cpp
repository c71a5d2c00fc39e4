#include "core/report/compare_recordings.h"

#include <fmt/format.h>

#include <set>

#include "core/model/errors.h"
#include "core/report/comparison_table.h"

namespace syncscope {
namespace {

/// Why nothing was paired, and what would pair it if that is plain.
std::string nothing_in_common(const Comparison& comparison, const Recording& before,
                              const Recording& after) {
  std::vector<std::string> parts = comparison_alerts(comparison);
  parts.insert(parts.begin(), comparison_sentence(comparison));
  const auto names_in = [](const Recording& recording) {
    std::set<std::string> names;
    for (const Run& run : recording.runs) {
      for (const Point& point : run.points) names.insert(shown_name({&run, &point}));
    }
    return format_list({names.begin(), names.end()});
  };
  if (names_in(before) != names_in(after))
    parts.push_back(
        fmt::format("The baseline has {}, and the candidate has {}. To compare two different "
                    "names, use --pair OLD=NEW, or pair= in Python.",
                    names_in(before), names_in(after)));
  return join(parts, " ");
}

/// The name of a recording's only callable, if that was timed on its own.
const std::string* lone_callable(const Recording& recording) {
  if (recording.runs.size() != 1) return nullptr;
  const RunStarted& start = recording.runs.front().start;
  const bool is_lone = start.workloads.size() == 1 && start.plan.kernels.size() == 1 &&
                       start.plan.kernels.front().source.file == kCallersFile &&
                       start.plan.sizes.empty() && start.plan.axes.empty();
  return is_lone ? &start.workloads.front().name : nullptr;
}

}  // namespace

Comparison compare_recordings(const Recording& before, const Recording& after, double percent,
                              const std::vector<std::string>& pairs, PassRules rules) {
  Renames renames = read_renames(pairs, before.runs, after.runs);
  const std::string* const old_name = lone_callable(before);
  const std::string* const new_name = lone_callable(after);
  if (old_name && new_name && *old_name != *new_name) renames.emplace(*old_name, *new_name);
  Comparison comparison =
      compare(before.runs, after.runs, threshold_setting(percent), renames, rules);
  if (comparison.changes.empty() && comparison.failures.empty())
    throw InputError(nothing_in_common(comparison, before, after));
  return comparison;
}

}  // namespace syncscope
