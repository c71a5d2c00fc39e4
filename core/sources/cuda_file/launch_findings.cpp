#include "core/sources/cuda_file/launch_findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/sources/cuda_file/launch_guess.h"

namespace syncscope {
namespace {

Finding launch_as_used(const OwnWorkload& workload) {
  const KernelChoice& given = workload.given();
  const KernelChoice& used = workload.used();
  std::vector<std::string> parts;
  std::vector<std::string> guessed;
  const auto add = [&](const std::string& name, const std::string& text, bool is_given) {
    parts.push_back(name + " = " + text);
    if (!is_given) guessed.push_back(name);
  };
  add("grid", used.grid, given.grid == used.grid);
  if (given.blocks.empty()) add("block", used.block, given.block == used.block);
  if (!given.blocks.empty()) add("block", "each of " + given.blocks, true);
  if (used.shared != "0") add("shared bytes", used.shared, given.shared == used.shared);
  for (std::size_t i = 0; i < workload.kernel().parameters.size(); ++i) {
    const std::string key = argument_key(workload.kernel(), i);
    add(key, used.arguments.at(key),
        given.arguments.contains(key) || given.arguments.contains(std::to_string(i + 1)));
  }
  return {
      "own-launch",
      Severity::note,
      fmt::format("How {} was launched", workload.info().title),
      join(parts, "; ") + ".",
      guessed.empty()
          ? "You gave all of it."
          : fmt::format("Guessed from its signature and its code: {}.", join(guessed, ", ")),
      "A time means something only for the launch that your program makes. Set whatever differs."};
}

std::string occupancy_sentence(const OwnWorkload& workload, Device& device, Size size) {
  try {
    const auto kernel = workload.load(device);
    std::vector<std::string> shares;
    Bytes dynamic;
    for (const Parameters& variant : workload.variants(device.info())) {
      const LaunchShape shape = workload.launch_at(size, variant).shape;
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

Finding resources_used(const OwnWorkload& workload, Device& device, Size size) {
  const KernelInfo& kernel = workload.kernel();
  const bool spills = kernel.spills.count > 0;
  return {spills ? "own-spills" : "own-resources",
          spills ? Severity::warning : Severity::note,
          fmt::format("{} {} {}", workload.info().title, spills ? "spills beyond its" : "uses",
                      format_plural(kernel.registers, "register")),
          join({fmt::format("Compiled for {}, it has {} a thread, {} and {} static shared memory.",
                            workload.listing().architecture,
                            format_plural(kernel.registers, "register"),
                            spills ? format_bytes(kernel.spills) + " of spills" : "no spills",
                            kernel.shared.count > 0 ? format_bytes(kernel.shared) + " of" : "no"),
                occupancy_sentence(workload, device, size)},
               " "),
          spills ? "Values that do not fit in registers go to local memory, which is far slower."
                 : "Registers, shared memory and the block's size limit how many threads a "
                   "multiprocessor holds, and so how much waiting it can hide.",
          spills ? "Loosen its launch bounds or --maxrregcount, or keep fewer values alive at once."
                 : "Full occupancy is not always fastest. Sweep the block size to see."};
}

}  // namespace

std::vector<Finding> launch_findings(const OwnWorkload& workload, Device& device, Size size) {
  std::vector<Finding> findings;
  if (workload.listing().debug) {
    findings.push_back(
        {"debug-build", Severity::warning, "This is a debug build",
         workload.listing().file + " was compiled with -G.",
         "That turns off the optimiser for device code, which often makes it several "
         "times slower.",
         "Drop -G. For source lines in a profiler, -lineinfo is enough."});
  }
  if (const auto& constants = workload.kernel().unset_constants; !constants.empty()) {
    findings.push_back({"unset-constants", Severity::warning, "Constant data is all zeros",
                        fmt::format("{} reads {}, which cannot be supplied.", workload.info().title,
                                    format_list(constants)),
                        "The file's host code, which would set its __constant__ data, is not run.",
                        "If the values steer loops or addresses, give them an initialiser."});
  }
  findings.push_back(launch_as_used(workload));
  findings.push_back(resources_used(workload, device, size));
  return findings;
}

}  // namespace syncscope
