#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/analysis/comparison.h"
#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

/// The name of a setting, and its value.
using Settings = std::map<std::string, std::string>;

const KernelChoice* choice_behind(const RunPoint& one) {
  const std::vector<KernelChoice>& kernels = one.run->start.plan.kernels;
  const WorkloadInfo workload = one.run->workload(one.point->workload);
  if (workload.choice)
    return *workload.choice < kernels.size() ? &kernels[*workload.choice] : nullptr;
  // Older recordings do not say which it is.
  if (workload.family != kUserCodeFamily) return nullptr;
  const auto named = std::ranges::find(kernels, workload.name, &KernelChoice::name);
  if (named != kernels.end()) return &*named;
  return kernels.size() == 1 ? &kernels.front() : nullptr;
}

Settings launch_settings(const KernelChoice& choice) {
  Settings settings{{"the grid", choice.grid},
                    {"the block", choice.block},
                    {"the cluster", choice.cluster},
                    {"the shared memory", choice.shared},
                    {"the list of macros", join(choice.source.defines, " ")}};
  for (const auto& [name, value] : choice.arguments) settings["the argument " + name] = value;
  return settings;
}

/// What a host function launched in this case.
Settings launched_settings(const RunPoint& one) {
  Settings settings;
  for (const TrialResult& seen : one.run->trial_results) {
    if (seen.workload != one.point->workload || seen.at != one.point->at) continue;
    for (const LaunchedWork& work : seen.launched) {
      std::string& shapes = settings["the launch of " + work.name];
      if (!work.grid.empty())
        shapes =
            join({shapes, fmt::format("{} blocks of {} threads", work.grid, work.block)}, " and ");
    }
  }
  return settings;
}

Settings table_constants(const Run& run) {
  Settings settings;
  for (const ColumnUse& column : run.start.columns) {
    if (!column.constant.empty()) settings[column.heading] = column.constant;
  }
  return settings;
}

class WorkChanges {
 public:
  void review(const PointPair& pair) {
    const RunPoint& before = pair.before;
    const RunPoint& after = pair.after;
    workload_ = shown_name(after);
    review_amounts(before, after);
    // Two kernels are each launched in their own way.
    if (pair.is_renamed) return;
    if (const Settings launched = launched_settings(before); !launched.empty())
      add_common(launched, launched_settings(after));
    if (!reviewed_.emplace(before.run, after.run, workload_).second) return;
    add_common(table_constants(*before.run), table_constants(*after.run));
    const KernelChoice* const old_choice = choice_behind(before);
    const KernelChoice* const new_choice = choice_behind(after);
    if (!old_choice || !new_choice) return;
    Settings old_settings = launch_settings(*old_choice);
    Settings new_settings = launch_settings(*new_choice);
    for (const auto& [name, value] : old_settings) new_settings.try_emplace(name);
    for (const auto& [name, value] : new_settings) old_settings.try_emplace(name);
    add_common(old_settings, new_settings);
  }

  /// Each change, and the workloads that it holds for.
  std::map<std::string, std::vector<std::string>> found;

 private:
  void add(const std::string& what, const std::string& before, const std::string& after) {
    if (!reported_.emplace(workload_, what).second) return;
    found[fmt::format("{} changed from {} to {}", what, before.empty() ? "(not set)" : before,
                      after.empty() ? "(not set)" : after)]
        .push_back(workload_);
  }

  void add_common(const Settings& before, const Settings& after) {
    for (const auto& [name, value] : before) {
      if (after.contains(name) && without_spaces(after.at(name)) != without_spaces(value))
        add(name, value, after.at(name));
    }
  }

  void review_amounts(const RunPoint& before, const RunPoint& after) {
    // Other tools' amounts follow from rounded rates.
    const auto is_ours = [](const Run& run) {
      return !run.is_imported() || run.start.source == kOwnCsvSource;
    };
    if (!is_ours(*before.run) || !is_ours(*after.run)) return;
    const auto differ = [](double a, double b) {
      return a > 0 && b > 0 && std::abs(a / b - 1) > 1e-3;
    };
    const Work& a = before.point->work;
    const Work& b = after.point->work;
    const auto here = [&](const std::string& amount) {
      return join({amount, format_coordinates(after.point->at)}, " at ");
    };
    if (differ(a.bytes, b.bytes))
      add("the data moved", format_quantity(Quantity::bytes, a.bytes),
          here(format_quantity(Quantity::bytes, b.bytes)));
    if (differ(a.flops, b.flops))
      add("the number of FLOPs", format_number(a.flops), here(format_number(b.flops)));
  }

  std::string workload_;
  std::set<std::pair<std::string, std::string>> reported_;
  std::set<std::tuple<const Run*, const Run*, std::string>> reviewed_;
};

std::string driver_of(const RunStarted& start) {
  const auto found =
      std::ranges::find(start.device.properties, "Driver", &Properties::value_type::first);
  return found != start.device.properties.end() ? found->second : std::string();
}

}  // namespace

std::vector<std::string> machine_changes(std::span<const Run> baseline,
                                         std::span<const Run> candidate) {
  std::vector<std::string> changes;
  const auto review = [&](const char* what, std::string (*read)(const RunStarted&)) {
    const auto values = [&](std::span<const Run> runs) {
      std::set<std::string> found;
      for (const Run& run : runs) found.insert(read(run.start));
      return join({found.begin(), found.end()}, ", ");
    };
    const std::string before = values(baseline);
    const std::string after = values(candidate);
    if (before != after && !before.empty() && !after.empty())
      changes.push_back(fmt::format("the {} changed from {} to {}", what, before, after));
  };
  review("device", [](const RunStarted& s) { return s.device.name; });
  review("host", [](const RunStarted& s) { return s.machine.host; });
  review("processor", [](const RunStarted& s) { return s.machine.processor; });
  review("driver", driver_of);
  if (changes.empty()) return {};
  return {"The machines differ: " + join(changes, "; ") + "."};
}

std::vector<std::string> work_changes(const Pairing& pairing) {
  WorkChanges changes;
  for (const PointPair& pair : pairing.pairs) changes.review(pair);
  std::vector<std::string> parts = pairing.changed_axes;
  std::map<std::vector<std::string>, std::vector<std::string>> by_workloads;
  for (const auto& [change, workloads] : changes.found) by_workloads[workloads].push_back(change);
  for (const auto& [workloads, theirs] : by_workloads)
    parts.push_back(format_list(workloads) + ": " + join(theirs, "; "));
  if (parts.empty()) return {};
  return {"The launch configuration or the problem shape differs for " + join(parts, "; and for ") +
          "."};
}

}  // namespace syncscope
