#pragma once

#include "core/sources/capture/capture_workload.h"
#include "core/sources/capture/edited_launch.h"
#include "core/sources/source.h"

namespace syncscope {

/// An edit at each combination of the axes that are compiled into it.
struct EditInstances {
  /// Compiles them. Throws an InputError if none compiles.
  EditInstances(const KernelChoice& choice, const CaptureFile& capture,
                const SourceContext& context);

  std::string name;
  std::set<std::string> axes;
  std::map<Coordinates, EditedLaunch> built;
  std::map<Coordinates, std::string> failures;
  KernelListing listing;
};

/// A kernel of a .cu file, which runs on a capture's arguments and is checked against its outputs.
class EditWorkload : public CaptureWorkload {
 public:
  EditWorkload(WorkloadInfo info, KernelChoice choice, std::shared_ptr<PlannedCapture> capture,
               std::shared_ptr<CaptureShelf> shelf, EditInstances instances, int multiprocessors);

  AxisRoles axes_in(const Space& space) const override;
  std::vector<AxisGroup> built_in_axes(const DeviceInfo& device) const override;
  Work work(const Coordinates& at) const override;
  void require_built(const Coordinates& at) const override { instance_at(at); }
  void introduce(Device& device, const std::vector<Coordinates>& cases,
                 const Emit& emit) const override;
  /// As the user declared it, for its first instance.
  Work declared_work() const { return work(instances_.built.begin()->first); }

 private:
  const EditedLaunch& instance_at(Coordinates at) const;
  BoundLaunch bind(const LoadedCapture& loaded, const Site& site) const override;
  std::optional<Matchup> matchup_at(const Site& site) const override;

  EditInstances instances_;
  int multiprocessors_;
};

}  // namespace syncscope
