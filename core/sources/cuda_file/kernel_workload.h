#pragma once

#include <set>

#include "core/sources/check/user_workload.h"
#include "core/sources/cuda_file/compiler.h"
#include "core/sources/cuda_file/launch_rule.h"
#include "core/sources/cuda_file/trial/trial.h"

namespace syncscope {

/// One compiled form of a kernel, and how it is launched.
struct KernelInstance {
  /// Throws InputError.
  KernelInstance(const KernelChoice& given, std::shared_ptr<const CompiledFile> compiled,
                 KernelInfo found, const Vocabulary& axes = only_size());

  std::shared_ptr<const CompiledFile> file;
  KernelInfo kernel;
  KernelChoice used;  ///< With its guesses.
  LaunchRule rule;
};

/// A kernel at each combination of the axes that are compiled into it.
struct KernelInstances {
  std::set<std::string> axes;
  std::map<Coordinates, KernelInstance> built;
  std::map<Coordinates, std::string> failures;
  std::shared_ptr<const KernelListing> listing = std::make_shared<KernelListing>();
};

/// One of a plan's kernels, compiled, as a workload like any other.
class KernelWorkload : public UserWorkload {
 public:
  /// `info` has its name and its title. One of which nothing compiled needs `copy_axes_of` next.
  KernelWorkload(WorkloadInfo info, KernelChoice choice, KernelInstances instances,
                 const Space& space = {}, int multiprocessors = 1);

  /// Takes another's sizes and shapes, so that its failures show beside the other's times.
  void copy_axes_of(const KernelWorkload& other);
  bool is_called(const std::string& name) const override;
  void compare_with(const UserWorkload& reference) override;

  const WorkloadInfo& info() const override { return info_; }
  std::string default_sizes(const DeviceInfo& /*device*/) const override { return sizes_; }
  AxisRoles axes_in(const Space& space) const override;
  std::vector<AxisGroup> built_in_axes(const DeviceInfo& device) const override;
  Work work(const Coordinates& at) const override;
  Bytes device_memory(const Coordinates& at) const override;
  std::string unsupported_on(const DeviceInfo& device) const override;
  void require_built(const Coordinates& at) const override { instance_at(at); }
  void introduce(Device& device, const std::vector<Coordinates>& cases,
                 const Emit& emit) const override;
  const TrialResult* run_test_launches(Device& device, Stream& stream,
                                       const JobRequest& request) const override;
  Launch launch_of(const Coordinates& at) const override;
  std::unique_ptr<Instance> instantiate(const Site& site, std::uint32_t seed) const override;
  Coordinates case_matching(const Coordinates& theirs) const override;
  bool does_whole_work(const Site& site) const override;

  const KernelChoice& given() const override { return given_; }
  const KernelInstances& instances() const { return instances_; }
  /// Null if none compiled.
  const KernelInstance* first_instance() const;
  /// Null until the case has had its test launches.
  const TestedLaunch* tested_launch_at(const Coordinates& at) const;
  Coordinates compiled_part_of(Coordinates at) const;

  // These throw PointError.
  const KernelInstance& instance_at(const Coordinates& at) const;
  KernelLaunch launch_at(const Coordinates& at) const;
  std::unique_ptr<LoadedKernel> load(Device& device, const Coordinates& at) const;

 private:
  std::unique_ptr<UserJob> make_job(const Site& site) const override;
  std::optional<double> tolerance_at(const Coordinates& at) const override;
  std::optional<Matchup> matchup_at(const Site& site) const override;
  ArrayPairs buffer_pairs(const Coordinates& at) const;
  std::uint32_t seed_of(std::size_t parameter) const;
  Limit likely_limit() const;
  std::string suggested_command(const KernelInstance& instance, const std::string& lacking) const;

  WorkloadInfo info_;
  KernelChoice given_;
  KernelInstances instances_;
  std::string sizes_;
  AxisRoles roles_;
  Coordinates example_;  ///< A case that compiled.
  std::string doubt_;    ///< Why its guessed launch may be wrong in every case.
  int multiprocessors_;
  mutable std::map<Coordinates, TestedLaunch> tested_;
  /// The lengths last found, by the shape that they were found at. Other sizes try them first.
  mutable std::map<Coordinates, std::map<std::string, std::string>> last_lengths_;
  const KernelWorkload* reference_kernel_ = nullptr;  ///< Its reference, if that is a kernel.
  /// For each of its pointers that has one, the index of that kernel's parameter.
  std::map<std::size_t, std::size_t> counterparts_;
};

}  // namespace syncscope
