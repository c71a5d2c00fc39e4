// How a kernel's buffers correspond to those of its reference.
#include <fmt/format.h>

#include <algorithm>

#include "core/model/errors.h"
#include "core/sources/cuda_file/blas_reference.h"
#include "core/sources/cuda_file/kernel_job.h"
#include "core/sources/cuda_file/kernel_workload.h"
#include "core/sources/cuda_file/launch_guess.h"

namespace syncscope {
namespace {

std::vector<std::size_t> pointer_indices(const KernelInfo& kernel) {
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    if (value_type_of(kernel.parameters[i]).pointers > 0) indices.push_back(i);
  }
  return indices;
}

/// By name where one kernel has all the other's names, and otherwise in order.
std::map<std::size_t, std::size_t> pair_pointers(const KernelInfo& ours, const KernelInfo& theirs) {
  const std::vector<std::size_t> a = pointer_indices(ours);
  const std::vector<std::size_t> b = pointer_indices(theirs);
  std::map<std::size_t, std::size_t> pairs;
  for (const std::size_t i : a) {
    for (const std::size_t j : b) {
      if (argument_key(ours, i) == argument_key(theirs, j)) pairs[i] = j;
    }
  }
  if (pairs.size() == std::min(a.size(), b.size())) return pairs;
  pairs.clear();
  for (std::size_t i = 0; a.size() == b.size() && i < a.size(); ++i) pairs[a[i]] = b[i];
  return pairs;
}

bool have_comparable_outputs(const KernelInfo& ours, const KernelInfo& theirs) {
  bool has_output = false;
  for (const auto& [i, j] : pair_pointers(ours, theirs)) {
    const ValueType type = value_type_of(theirs.parameters[j]);
    if (type.scalar != value_type_of(ours.parameters[i]).scalar) return false;
    has_output = has_output || !type.is_const;
  }
  return has_output;
}

void require_same_fill(const LaunchArgument& ours, const LaunchArgument& theirs,
                       const std::string& reference) {
  const ElementFill a = ours.fill.value_or(ElementFill{});
  const ElementFill b = theirs.fill.value_or(ElementFill{});
  if (a.kind == b.kind && a.value == b.value && a.end == b.end && a.scalar == b.scalar) return;
  throw PointError(Status::failed,
                   fmt::format("it cannot be compared with {}, where {} has a different {}",
                               reference, ours.key, a.scalar != b.scalar ? "type" : "fill"));
}

}  // namespace

bool KernelWorkload::is_called(const std::string& name) const {
  return UserWorkload::is_called(name) ||
         (first_instance() && first_instance()->kernel.name == name);
}

void KernelWorkload::compare_with(const UserWorkload& reference) {
  UserWorkload::compare_with(reference);
  const auto* const kernel = dynamic_cast<const KernelWorkload*>(&reference);
  for (const KernelWorkload* next = kernel; next; next = next->reference_kernel_) {
    if (next == this) throw InputError("reference: the references of these kernels form a cycle.");
  }
  reference_kernel_ = kernel;
  const KernelInstance* const theirs = kernel ? kernel->first_instance() : nullptr;
  if (!theirs || !first_instance()) return;
  counterparts_ = pair_pointers(first_instance()->kernel, theirs->kernel);
  for (const auto& [at, instance] : instances_.built) {
    if (have_comparable_outputs(instance.kernel, theirs->kernel)) return;
  }
  throw InputError(fmt::format(
      "reference: {} and {} cannot be compared. Their pointer parameters must have the same types, "
      "and the same names or the same order. At least one must be an output, which is not const.",
      signature_of(first_instance()->kernel), signature_of(theirs->kernel)));
}

std::uint32_t KernelWorkload::seed_of(std::size_t parameter) const {
  if (!reference_kernel_) return static_cast<std::uint32_t>(parameter + 1);
  const auto theirs = counterparts_.find(parameter);
  return theirs != counterparts_.end() ? reference_kernel_->seed_of(theirs->second)
                                       : static_cast<std::uint32_t>(parameter + 0x4000);
}

ArrayPairs KernelWorkload::buffer_pairs(const Coordinates& at) const {
  const TestedLaunch& ours = *tested_launch_at(at);
  const TestedLaunch& theirs =
      *reference_kernel_->tested_launch_at(reference_kernel_->case_matching(at));
  const std::string& name = reference_kernel_->info_.name;
  ArrayPairs pairs;
  for (const auto& [i, j] : counterparts_) {
    const LaunchArgument& our = ours.launch.arguments[i];
    const LaunchArgument& their = theirs.launch.arguments[j];
    if (!our.fill || !their.fill) continue;
    require_same_fill(our, their, name);
    // Buffers are compared only as far as the shorter goes, and a trial may have made one short.
    if (std::max(ours.written.at(i), theirs.written.at(j)) > std::min(our.count, their.count))
      throw PointError(Status::wrong_result,
                       fmt::format("it writes {} values of {}, but {} writes {}",
                                   ours.written.at(i), our.key, name, theirs.written.at(j)));
    pairs[buffer_index(ours.launch, i)] = buffer_index(theirs.launch, j);
  }
  return pairs;
}

std::optional<Matchup> KernelWorkload::matchup_at(const Site& site) const {
  const Coordinates& at = site.request.at;
  if (!is_blas_reference(given_.reference)) {
    std::optional<Matchup> matchup = UserWorkload::matchup_at(site);
    if (matchup && reference_kernel_) matchup->kernel_pairs = buffer_pairs(at);
    return matchup;
  }
  Site alone = site;
  alone.request.copies = 1;
  Matchup matchup{
      [this, alone](std::uint32_t seed) { return instantiate(alone, seed); },
      [this, alone](std::uint32_t seed) { return make_blas_instance(*this, alone, seed); },
      {blas_title(given_.reference), tolerance_at(at)},
      true,
      true,
      site.request.watchdog};
  const KernelLaunch launch = launch_at(at);
  const ProductRoles roles(instance_at(at).kernel, given_.reference);
  // A buffer that is too short for the product is the candidate's fault, and not cuBLAS's.
  roles.product_in(launch, [](std::size_t) { return 1; });
  for (std::size_t i = 0; i < buffer_index(launch, launch.arguments.size()); ++i)
    matchup.kernel_pairs[i] = i;
  return matchup;
}

}  // namespace syncscope
