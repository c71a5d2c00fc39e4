#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/model/order.h"
#include "core/sources/python/binding.h"
#include "core/sources/python/callable_job.h"

namespace syncscope {

/// A factory function as an interpreter knows it.
struct LoadedFactory {
  Interpreter& python;
  Factory factory;
  Binding binding;
  std::shared_ptr<const KernelListing> listing;  ///< Null for a running program's own.
  std::shared_ptr<const void> files;             ///< Keeps what came from another machine.
  std::optional<FailedImport> failed_import;
  bool is_seeded = false;  ///< The plan's candidates must get the same random inputs.
};

class CallableWorkload : public UserWorkload {
 public:
  /// `example` has a value for each axis, for those that it reads and a candidate does not.
  CallableWorkload(WorkloadInfo info, KernelChoice choice, LoadedFactory loaded, AxisRoles roles,
                   Coordinates example);

  const WorkloadInfo& info() const override { return info_; }
  const KernelChoice& given() const override { return given_; }
  std::string default_sizes(const DeviceInfo& /*device*/) const override { return kFactorySizes; }
  AxisRoles axes_in(const Space& /*space*/) const override { return roles_; }
  Work work(const Coordinates& at) const override;
  Bytes device_memory(const Coordinates& /*at*/) const override { return {}; }
  void introduce(Device& device, const std::vector<Coordinates>& cases,
                 const Emit& emit) const override;
  const TrialResult* run_test_launches(Device& device, Stream& stream,
                                       const JobRequest& request) const override;
  std::unique_ptr<Instance> instantiate(const Site& site, std::uint32_t seed) const override;
  Coordinates case_matching(const Coordinates& theirs) const override;

 private:
  std::unique_ptr<UserJob> make_job(const Site& site) const override;
  std::optional<double> tolerance_at(const Coordinates& /*at*/) const override {
    return loaded_.binding.tolerance();
  }
  std::unique_ptr<WatchedCallable> make_to_time(const Site& site, const ArrayUses* known) const;

  WorkloadInfo info_;
  KernelChoice given_;
  LoadedFactory loaded_;
  AxisRoles roles_;
  Coordinates example_;
  mutable std::map<Coordinates, CallableProfile> probed_;
  /// The one just probed, for the job that follows.
  mutable std::unique_ptr<WatchedCallable> spare_;
};

}  // namespace syncscope
