#include "core/sources/users_source.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/expression.h"
#include "core/sources/source_files.h"

namespace syncscope {

void UsersSource::pack(Order& order) const {
  for (KernelChoice& kernel : order.plan.kernels) {
    if (!takes(kernel)) continue;
    kernel.source = anchored(kernel.source, ".");
    order.files.merge(gather_sources(kernel.source));
    if (const std::string file = split_file_and_name(kernel.inputs).file; !file.empty())
      order.files.merge(gather_sources({file}));
  }
}

void UsersSource::name_alone(const WorkloadInfo& workload, const Plan& whole, Plan& plan) const {
  if (!workload.choice || *workload.choice >= whole.kernels.size() ||
      !takes(whole.kernels[*workload.choice]))
    return;
  KernelChoice& kernel = plan.kernels.emplace_back(whole.kernels[*workload.choice]);
  for (std::string* text : {&kernel.sizes, &kernel.blocks, &kernel.reference}) text->clear();
}

std::vector<KernelSource> UsersSource::files_in(const Plan& plan) const {
  std::vector<KernelSource> files;
  for (const KernelChoice& kernel : plan.kernels) {
    if (takes(kernel) && std::ranges::count(files, kernel.source) == 0)
      files.push_back(kernel.source);
  }
  return files;
}

bool sets_launch_shape(const KernelChoice& choice) {
  return !trimmed(choice.grid + choice.block + choice.blocks + choice.shared + choice.cluster)
              .empty();
}

std::optional<double> tolerance_of(const KernelChoice& choice) {
  if (trimmed(choice.tolerance).empty()) return std::nullopt;
  const double tolerance = Expression(choice.tolerance, "tolerance", {}).value({});
  if (tolerance < 0) throw InputError("tolerance: it cannot be negative.");
  return tolerance;
}

PointError as_point_failure(const InputError& error) {
  const std::string sentence = error.what();
  return {Status::failed, sentence.substr(0, sentence.size() - 1)};
}

std::string distinct_name(std::size_t index, const std::vector<KernelChoice>& named,
                          const std::vector<WorkloadChoice>& built_in) {
  const KernelChoice& one = named.at(index);
  bool needs_file = std::ranges::count(built_in, one.name, &WorkloadChoice::name) > 0;
  int twins_before = 0;
  for (const KernelChoice& other : named) {
    if (other.name != one.name) continue;
    const bool shares_file = file_name_of(other) == file_name_of(one);
    needs_file = needs_file || !shares_file;
    twins_before += shares_file && &other < &one ? 1 : 0;
  }
  return (needs_file ? file_name_of(one) + ":" : "") + one.name +
         (twins_before > 0 ? fmt::format(" #{}", twins_before + 1) : "");
}

}  // namespace syncscope
