#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/sources/capture/loaded_capture.h"
#include "core/sources/cuda_file/compile_cache.h"
#include "core/sources/cuda_file/launch_rule.h"

namespace syncscope {

/// How one compiled form of an edited kernel takes the place of a captured launch. What the choice
/// leaves out is as it was captured.
class EditedLaunch {
 public:
  /// Throws an InputError if its parameters do not fit.
  EditedLaunch(const KernelChoice& choice, const CaptureFile& capture,
               std::shared_ptr<const CompiledFile> file, KernelInfo kernel, const Space& space);

  const KernelInfo& kernel() const { return kernel_; }
  const CompiledFile& file() const { return *file_; }
  /// The plan's axes that it reads.
  std::set<std::string> axes_read(const Space& space) const;

  // These throw PointError.
  KernelLaunch at(Coordinates values, int multiprocessors) const;
  /// Loads it, and gives it the values of the variables that the program had set.
  BoundLaunch bind(const LoadedCapture& capture, const Site& site) const;

 private:
  LaunchRule read_rule(KernelChoice choice, const CaptureFile& capture, const Space& space);
  void take_argument(std::size_t index, const CaptureFile& capture);

  std::shared_ptr<const CompiledFile> file_;
  KernelInfo kernel_;
  Coordinates scalars_;                           ///< The captured numbers, by its names for them.
  std::vector<std::size_t> given_;                ///< The parameters that the rule supplies.
  std::map<std::size_t, std::string> converted_;  ///< Numbers whose type it has changed.
  LaunchRule rule_;
};

}  // namespace syncscope
