#include "core/sources/cuda_file/launch_findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/launch_guess.h"

namespace syncscope {
namespace {

Finding launch_as_used(const OwnWorkload& workload) {
  const KernelChoice& given = workload.given();
  const KernelInfo& kernel = workload.first_instance()->kernel;
  KernelChoice used = workload.first_instance()->used;
  hide_open_lengths(used, given, kernel);
  std::vector<std::string> parts;
  std::vector<std::string> guessed;
  std::vector<std::string> open;
  const auto add = [&](const std::string& name, const std::string& text, bool is_given) {
    if (text == "by trial:random") {
      open.push_back(name);
    } else if (!given.is_call || name != text) {
      parts.push_back(name + " = " + text);
    }
    if (!is_given) guessed.push_back(name);
  };
  if (!given.is_call) add("grid", used.grid, given.grid == used.grid);
  if (!given.is_call && given.blocks.empty()) add("block", used.block, given.block == used.block);
  if (!given.blocks.empty()) add("block", "each of " + given.blocks, true);
  if (kernel.is_cooperative) add("launch", "cooperative", true);
  if (!given.cluster.empty()) add("cluster", given.cluster, true);
  if (!given.is_call && used.shared != "0")
    add("shared bytes", used.shared, given.shared == used.shared);
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const std::string key = argument_key(kernel, i);
    add(key, used.arguments.at(key),
        used.arguments.at(key) == key || used.arguments.at(key) == kOurHandle ||
            !given_text(given, kernel, i).empty());
  }
  if (!open.empty())
    parts.push_back((parts.empty() ? "Random values in " : "random values in ") + join(open, ", ") +
                    ", with lengths by trial");
  const KernelInfo* const launcher =
      workload.info().launch == Launch::given
          ? nullptr
          : launcher_of(kernel, workload.first_instance()->file->listing);
  return {
      "own-launch",
      Severity::note,
      fmt::format("How {} was {}", workload.info().title, given.is_call ? "called" : "launched"),
      parts.empty() ? "There was nothing to make up." : join(parts, "; ") + ".",
      guessed.empty()
          ? "You gave all of it."
          : fmt::format("Guessed from its signature and its code: {}.", join(guessed, ", ")),
      launcher ? "The file has a function that launches it. To time that launch, use " +
                     flags_to_call(*launcher)
               : "A time means something only for the launch that your program makes. Set whatever "
                 "differs."};
}

std::string occupancy_sentence(const OwnWorkload& workload, Device& device,
                               const std::vector<Coordinates>& cases) {
  try {
    const auto kernel = workload.load(device, cases.front());
    std::vector<std::string> shares;
    Bytes dynamic;
    for (const Coordinates& at : cases) {
      const LaunchShape shape = workload.launch_at(at).shape;
      const Size threads = product_of(shape.block);
      if (threads > kernel->most_threads()) continue;
      shares.push_back(fmt::format("{} {} {}", format_share(kernel->configure(shape)),
                                   shares.empty() ? "in blocks of" : "in those of", threads));
      dynamic = std::max(dynamic, shape.shared);
    }
    if (shares.empty()) return {};
    return fmt::format("Its occupancy can reach {}{}.", join(shares, ", "),
                       dynamic.count == 0
                           ? ""
                           : fmt::format(", with {}{} of dynamic shared memory",
                                         shares.size() > 1 ? "up to " : "", format_bytes(dynamic)));
  } catch (const PointError&) {
    return {};  // Its points say what is wrong.
  }
}

/// `cases` are of one instance, in its last problem.
Finding resources_used(const OwnWorkload& workload, const KernelInstance& instance,
                       const std::string& title, Device& device,
                       const std::vector<Coordinates>& cases) {
  const KernelInfo& kernel = instance.kernel;
  const bool spills = kernel.spills.count > 0;
  return {spills ? "own-spills" : "own-resources",
          spills ? Severity::warning : Severity::note,
          fmt::format("{} {} {}", title, spills ? "spills beyond its" : "uses",
                      format_plural(kernel.registers, "register")),
          join({fmt::format("Compiled for {}, it has {} a thread, {} and {} static shared memory.",
                            instance.file->listing.architecture,
                            format_plural(kernel.registers, "register"),
                            spills ? format_bytes(kernel.spills) + " of spills" : "no spills",
                            kernel.shared.count > 0 ? format_bytes(kernel.shared) + " of" : "no"),
                occupancy_sentence(workload, device, cases)},
               " "),
          spills ? "Values that do not fit in registers go to local memory, which is far slower."
                 : "Registers, shared memory and the block's size limit how many threads a "
                   "multiprocessor holds, and so how much waiting it can hide.",
          spills ? "Loosen its launch bounds or --maxrregcount, or keep fewer values alive at once."
                 : "Full occupancy is not always fastest. Sweep the block size to see."};
}

}  // namespace

std::vector<Finding> launch_findings(const OwnWorkload& workload, Device& device,
                                     const std::vector<Coordinates>& cases) {
  const KernelInstance& first = *workload.first_instance();
  std::vector<Finding> findings;
  if (first.file->listing.debug) {
    findings.push_back(
        {"debug-build", Severity::warning, "This is a debug build",
         first.file->listing.file + " was compiled with -G.",
         "That turns off the optimiser for device code, which often makes it several "
         "times slower.",
         "Drop -G. For source lines in a profiler, -lineinfo is enough."});
  }
  std::vector<std::string> constants = first.kernel.unset_constants;
  std::erase_if(constants,
                [&](const std::string& name) { return first.used.arguments.contains(name); });
  if (!constants.empty()) {
    findings.push_back({"unset-constants", Severity::warning, "Constant data is all zeros",
                        fmt::format("{} reads {}, which nothing fills.", workload.info().title,
                                    format_list(constants)),
                        "The file's host code, which would set its __constant__ data, is not run.",
                        fmt::format("If the values steer loops or addresses, fill them as in --arg "
                                    "{}=random, or call the function that sets them.",
                                    constants.front())});
  }
  const std::string& title = workload.info().title;
  findings.push_back(launch_as_used(workload));
  for (Finding& finding : findings) finding.subject = finding.id == "debug-build" ? "" : title;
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
    const std::string subject = join({title, format_coordinates(compiled)}, ", ");
    findings.emplace_back(resources_used(workload, built.at(compiled), subject, device, its_cases))
        .subject = subject;
  }
  return findings;
}

}  // namespace syncscope
