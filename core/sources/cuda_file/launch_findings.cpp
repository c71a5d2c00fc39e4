#include "core/sources/cuda_file/launch_findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/findings/launch_kinds.h"
#include "core/findings/make_finding.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/launch_guess.h"

namespace syncscope {
namespace {

struct LaunchSettings {
  std::vector<std::string> values;  ///< "block = 256"
  std::vector<std::string> guessed;
  std::vector<std::string> sized_by_test;  ///< Buffers of random values.

  void add_shape(const KernelChoice& given, const KernelInstance& instance) {
    const auto add = [&](const std::string& name, const std::string& text, bool is_given) {
      values.push_back(name + " = " + text);
      if (!is_given) guessed.push_back(name);
    };
    const KernelChoice& used = instance.used;
    add("grid", used.grid, given.grid == used.grid);
    if (given.blocks.empty()) add("block", used.block, given.block == used.block);
    if (!given.blocks.empty()) add("block", "each of " + given.blocks, true);
    if (instance.kernel.is_cooperative) add("launch", "cooperative", true);
    if (!given.cluster.empty()) add("cluster", given.cluster, true);
    if (used.shared != "0") add("shared bytes", used.shared, given.shared == used.shared);
  }

  void add_arguments(const KernelChoice& given, const KernelInstance& instance) {
    const KernelInfo& kernel = instance.kernel;
    KernelChoice shown = instance.used;
    hide_open_lengths(shown, given, kernel);
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
      const std::string key = argument_key(kernel, i);
      const std::string& text = instance.used.arguments.at(key);
      if (text != key && text != kProvidedHandle && given_text(given, kernel, i).empty())
        guessed.push_back(key);
      if (kernel.is_host && has_open_length(given, kernel, i) &&
          split_buffer_text(text).fill == "random") {
        sized_by_test.push_back(key);
      } else if (!given.is_call || text != key) {
        values.push_back(key + " = " + shown.arguments.at(key));
      }
    }
  }
};

Finding launch_as_used(const KernelWorkload& workload) {
  const KernelChoice& given = workload.given();
  const KernelInstance& first = *workload.first_instance();
  LaunchSettings settings;
  if (!given.is_call) settings.add_shape(given, first);
  settings.add_arguments(given, first);
  const bool is_whole = workload.info().launch == Launch::given && settings.guessed.empty();
  const std::string flags =
      is_whole ? "" : flags_for_real_launch(first.kernel, first.file->listing);
  return make_finding(kLaunchAsUsed, "workload"_is(workload.info().title),
                      "is_call"_is(given.is_call), "settings"_is(join(settings.values, "; ")),
                      "sized_by_test"_is(join(settings.sized_by_test, ", ")),
                      "guessed"_is(join(settings.guessed, ", ")), "call_flags"_is(flags));
}

std::optional<Finding> unset_globals(const KernelWorkload& workload) {
  const KernelInstance& first = *workload.first_instance();
  std::vector<std::string> globals;
  std::vector<std::string> setters;
  for (const auto& [global, its_setters] : first.kernel.unset_globals) {
    if (std::ranges::count(its_setters, workload.given().source.setup + "()") > 0) continue;
    globals.push_back(global);
    if (std::ranges::count(setters, its_setters.front()) == 0)
      setters.push_back(its_setters.front());
  }
  if (globals.empty()) return std::nullopt;
  const std::string& setter = setters.front();
  const bool is_setup =
      setters.size() == 1 && setter.ends_with("()") && workload.given().source.setup.empty();
  return make_finding(kUnsetGlobals, "workload"_is(workload.info().title),
                      "globals"_is(format_list(globals)), "setters"_is(format_list(setters)),
                      "setup"_is(is_setup ? setter.substr(0, setter.size() - 2) : ""),
                      "has_main"_is(first.kernel.is_used_by_main));
}

struct OccupancyByBlock {
  std::vector<std::string> shares;  ///< "50% in blocks of 256"
  double highest = 0;
  Bytes dynamic_shared;  ///< The most of any.
};

OccupancyByBlock occupancy_by_block(const KernelWorkload& workload, Device& device,
                                    const std::vector<Coordinates>& cases) try {
  const auto kernel = workload.load(device, cases.front());
  OccupancyByBlock occupancy;
  for (const Coordinates& at : cases) {
    const LaunchShape shape = workload.launch_at(at).shape;
    const Size threads = product_of(shape.block);
    if (threads > kernel->most_threads()) continue;
    const double share = kernel->configure(shape);
    occupancy.shares.push_back(fmt::format("{} in blocks of {}", format_share(share), threads));
    occupancy.highest = std::max(occupancy.highest, share);
    occupancy.dynamic_shared = std::max(occupancy.dynamic_shared, shape.shared);
  }
  return occupancy;
} catch (const PointError&) {
  return {};  // Its points say what is wrong.
}

Finding resources_used(const KernelInstance& instance, const std::string& title,
                       const OccupancyByBlock& occupancy) {
  using Kind = KindWith<"kernel", "architecture", "registers", "spills", "shared", "occupancy",
                        "several_blocks", "dynamic_shared">;
  const KernelInfo& kernel = instance.kernel;
  const auto if_any = [](Bytes bytes) { return only_if(bytes.count > 0, bytes); };
  std::optional<Fact> shares;
  if (!occupancy.shares.empty()) shares = shown_as(occupancy.highest, join(occupancy.shares, ", "));
  Finding finding = make_finding(
      kernel.spills.count > 0 ? Kind(kKernelSpills) : Kind(kKernelResources), "kernel"_is(title),
      "architecture"_is(instance.file->listing.architecture), "registers"_is(kernel.registers),
      "spills"_is(if_any(kernel.spills)), "shared"_is(if_any(kernel.shared)),
      "occupancy"_is(shares), "several_blocks"_is(occupancy.shares.size() > 1),
      "dynamic_shared"_is(if_any(occupancy.dynamic_shared)));
  finding.subject = title;
  return finding;
}

}  // namespace

std::vector<Finding> launch_findings(const KernelWorkload& workload, Device& device,
                                     const std::vector<Coordinates>& cases) {
  const KernelInstance& first = *workload.first_instance();
  const std::string& title = workload.info().title;
  std::vector<Finding> findings;
  if (first.file->listing.debug)
    findings.push_back(make_finding(kCompiledForDebug, "file"_is(first.file->listing.file)));
  std::vector<std::string> constants = first.kernel.unset_constants;
  std::erase_if(constants,
                [&](const std::string& name) { return first.used.arguments.contains(name); });
  if (!constants.empty()) {
    findings.push_back(make_finding(kUnsetConstants, "workload"_is(title),
                                    "constants"_is(format_list(constants)),
                                    "first"_is(constants.front())));
    findings.back().subject = title;
  }
  if (auto unset = unset_globals(workload))
    findings.emplace_back(*std::move(unset)).subject = title;
  findings.emplace_back(launch_as_used(workload)).subject = title;
  if (first.kernel.is_host) return findings;
  const auto& built = workload.instances().built;
  // For each instance, the last of its cases with each block.
  std::map<Coordinates, std::map<Size, Coordinates>> last_cases;
  for (const Coordinates& at : cases) {
    Coordinates compiled = workload.compiled_part_of(at);
    if (built.contains(compiled)) last_cases[std::move(compiled)][size_in(at, kBlockAxis)] = at;
  }
  for (const auto& [compiled, by_block] : last_cases) {
    std::vector<Coordinates> its_cases;
    for (const auto& [block, at] : by_block) its_cases.push_back(at);
    findings.push_back(resources_used(built.at(compiled),
                                      join({title, format_coordinates(compiled)}, ", "),
                                      occupancy_by_block(workload, device, its_cases)));
  }
  return findings;
}

}  // namespace syncscope
