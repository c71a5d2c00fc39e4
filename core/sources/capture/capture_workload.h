#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/sources/capture/loaded_capture.h"

namespace syncscope {

/// One of a plan's captures, and what its workloads share.
struct PlannedCapture {
  std::shared_ptr<const CaptureFile> file;
  std::string label;  ///< It tells a plan's captures apart. Empty for its only one.
  std::string title;
  bool is_edited = false;
};

/// Keeps one capture at a time on the device, since each may fill it.
class CaptureShelf {
 public:
  /// Throws PointError, at once for a capture that has failed before.
  std::shared_ptr<LoadedCapture> load(const PlannedCapture& capture, const Site& site);
  bool holds(const PlannedCapture& capture) const {
    return loaded_ && &loaded_->file() == capture.file.get();
  }

 private:
  std::unique_ptr<Stream> stream_;  ///< A run's own may end before its workloads do.
  std::unique_ptr<Buffer> staging_;
  std::shared_ptr<LoadedCapture> loaded_;
  std::map<const CaptureFile*, PointError> failures_;
};

/// A captured launch as it was. Its edits derive from this.
class CaptureWorkload : public UserWorkload {
 public:
  /// `info` has its name and its title.
  CaptureWorkload(WorkloadInfo info, KernelChoice choice, std::shared_ptr<PlannedCapture> capture,
                  std::shared_ptr<CaptureShelf> shelf);

  /// The bytes and the FLOPs that the user declared.
  void count_as(const Work& declared) { declared_ = declared; }

  const WorkloadInfo& info() const override { return info_; }
  const KernelChoice& given() const override { return given_; }
  std::string default_sizes(const DeviceInfo& /*device*/) const override { return "1"; }
  AxisRoles axes_in(const Space& /*space*/) const override { return {}; }
  Work work(const Coordinates& at) const override;
  Bytes device_memory(const Coordinates& at) const override;
  std::string unsupported_on(const DeviceInfo& device) const override;
  void introduce(Device& device, const std::vector<Coordinates>& cases,
                 const Emit& emit) const override;
  const TrialResult* run_test_launches(Device& device, Stream& stream,
                                       const JobRequest& request) const override;
  /// It takes the memory as it is, which a check may have given other values.
  std::unique_ptr<Instance> instantiate(const Site& site, std::uint32_t seed) const override;
  Coordinates case_matching(const Coordinates& theirs) const override { return theirs; }

 protected:
  /// Throws PointError.
  virtual BoundLaunch bind(const LoadedCapture& loaded, const Site& /*site*/) const {
    return loaded.original();
  }
  std::optional<double> tolerance_at(const Coordinates& /*at*/) const override { return {}; }
  std::shared_ptr<LoadedCapture> load(const Site& site) const {
    return shelf_->load(*capture_, site);
  }
  const PlannedCapture& capture() const { return *capture_; }

 private:
  std::unique_ptr<UserJob> make_job(const Site& site) const override;

  WorkloadInfo info_;
  KernelChoice given_;
  std::shared_ptr<PlannedCapture> capture_;
  std::shared_ptr<CaptureShelf> shelf_;
  Work declared_;
  mutable std::optional<TrialResult> seen_;
};

}  // namespace syncscope
