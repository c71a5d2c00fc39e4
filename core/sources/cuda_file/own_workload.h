#pragma once

#include <map>
#include <memory>

#include "core/device/workload.h"
#include "core/sources/cuda_file/compiler.h"
#include "core/sources/cuda_file/launch_rule.h"

namespace syncscope {

/// One of a plan's kernels, compiled, as a workload like any other.
class OwnWorkload : public Workload {
 public:
  /// Throws InputError.
  OwnWorkload(std::string name, KernelChoice choice, std::shared_ptr<const CompiledFile> file,
              const KernelInfo& kernel);

  /// Makes each check compare outputs with another kernel's. Throws InputError where their buffers
  /// do not correspond.
  void compare_with(const OwnWorkload& reference);

  const WorkloadInfo& info() const override { return info_; }
  std::string default_sizes(const DeviceInfo& /*device*/) const override { return used_.sizes; }
  Work work(Size size) const override;
  Bytes device_memory(Size size) const override { return work(size).footprint; }
  std::vector<Parameters> variants(const DeviceInfo& device) const override;
  std::string unsupported_on(const DeviceInfo& device) const override;
  bool is_predictable() const override { return false; }
  std::unique_ptr<Job> prepare(Device& device, Stream& stream, BufferPool& pool,
                               const JobRequest& request) const override;

  const KernelChoice& given() const { return given_; }
  /// With its guesses.
  const KernelChoice& used() const { return used_; }
  const KernelInfo& kernel() const { return kernel_; }
  const KernelListing& listing() const { return file_->listing; }
  const LaunchRule& rule() const { return rule_; }
  const OwnWorkload* reference() const { return reference_; }
  /// For each of its pointers that has one, the index of the reference's parameter.
  const std::map<std::size_t, std::size_t>& counterparts() const { return counterparts_; }

  // These throw PointError.
  OwnLaunch launch_at(Size size, const Parameters& parameters) const;
  std::unique_ptr<LoadedKernel> load(Device& device) const;

 private:
  std::uint32_t seed_of(std::size_t parameter) const;
  Limit likely_limit() const;

  KernelChoice given_;
  KernelChoice used_;
  std::shared_ptr<const CompiledFile> file_;
  KernelInfo kernel_;
  LaunchRule rule_;
  WorkloadInfo info_;
  const OwnWorkload* reference_ = nullptr;
  std::map<std::size_t, std::size_t> counterparts_;
};

}  // namespace syncscope
