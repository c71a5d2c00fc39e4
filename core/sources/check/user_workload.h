#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "core/device/workload.h"
#include "core/sources/check/candidate_check.h"

namespace syncscope {

/// Where a user's code runs. The stream is one that the device made.
struct Site {
  Device& device;
  Stream& stream;
  JobRequest request;
};

/// A job of a user's code, whose first set of buffers can be checked.
class UserJob : public Job {
 public:
  virtual Instance& instance() = 0;
  /// Null if the instance has not run yet.
  virtual const ArrayUses* known_uses() const { return nullptr; }
  /// Makes the next launch use the instance's buffers.
  virtual void rewind() = 0;
  /// Whether the last launch did.
  virtual bool was_instance_last() const = 0;
  /// Makes the instance's present values those of every launch.
  virtual void keep_values() {}

  void launch_stage(std::size_t /*stage*/, Stream& stream) override { launch(stream); }
  std::span<std::byte> output() override { return {}; }

 protected:
  /// Launches and waits, and gives the host's time for that. Throws past the launch limit.
  Duration launch_within_limit(const Site& site, Stream& stream);
};

/// One of a plan's kernels, host functions or callables, which any other can be the reference of.
class UserWorkload : public Workload {
 public:
  virtual const KernelChoice& given() const = 0;
  /// Whether a plan's `reference` means this one.
  virtual bool is_called(const std::string& name) const;
  /// The reference must outlive it. Throws an InputError where the two cannot be compared.
  virtual void compare_with(const UserWorkload& reference) { reference_ = &reference; }
  /// The plan's condition, which the odd size of a check must meet too.
  void keep_within(Space space) { space_ = std::move(space); }

  bool is_predictable() const override { return false; }
  std::unique_ptr<Job> prepare(Device& device, Stream& stream, BufferPool& pool,
                               const JobRequest& request) const final;
  std::optional<OutputCheck> check_other_inputs(
      Device& device, Stream& stream, const JobRequest& request,
      const std::function<void(const OutputCheck&)>& announce) const final;

  // These throw PointError.
  virtual std::unique_ptr<Instance> instantiate(const Site& site, std::uint32_t seed) const = 0;
  /// Where it runs as the reference of one that is at `theirs`.
  virtual Coordinates case_matching(const Coordinates& theirs) const = 0;
  /// False if its launch may do only part of the work, which says nothing about its results.
  virtual bool does_whole_work(const Site& /*site*/) const { return true; }

 protected:
  virtual std::unique_ptr<UserJob> make_job(const Site& site) const = 0;
  virtual std::optional<double> tolerance_at(const Coordinates& at) const = 0;
  /// None if it is not to be compared there.
  virtual std::optional<Matchup> matchup_at(const Site& site) const;

  const UserWorkload* reference() const { return reference_; }

 private:
  CheckStep try_odd_size(const Site& site, const Coordinates& odd,
                         const std::function<void()>& before_ours) const;

  const UserWorkload* reference_ = nullptr;
  Space space_;
  mutable std::set<Coordinates> finished_;  ///< A second pass need not vary their inputs again.
};

/// Gives each of a plan's workloads the reference that it names. Throws InputError.
void link_references(const std::vector<std::shared_ptr<UserWorkload>>& workloads,
                     const Space& space);

}  // namespace syncscope
