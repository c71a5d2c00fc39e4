#pragma once

#include <cuda.h>

#include <vector>

#include "app/replay/call_roles.h"
#include "core/device/device.h"

namespace syncscope::replay {

/// An aligned word of a kernel's arguments, which may be a pointer.
struct ArgumentWord {
  std::uint64_t value = 0;
  bool is_whole_argument = false;
  std::size_t parameter = 0;
};

/// A launch in any of the driver's forms. It points into the call's arguments, so it holds only
/// while that call does. Its calls throw PointError.
class LaunchCall {
 public:
  /// In a call's per-thread form, no stream means the thread's own.
  LaunchCall(CallRole role, bool is_per_thread, const void* arguments);

  Extents grid() const { return {config_.gridDimX, config_.gridDimY, config_.gridDimZ}; }
  Extents block() const { return {config_.blockDimX, config_.blockDimY, config_.blockDimZ}; }
  CUstream stream() const { return config_.hStream; }

  /// Its kernel in the current context, which this loads.
  CUfunction function() const;
  std::vector<ArgumentWord> words() const;

  /// Queues it once more, but signals none of the program's events.
  void launch() const;

 private:
  CUlaunchConfig config_{};
  CUfunction handle_ = nullptr;  ///< It may be a CUkernel.
  void** parameters_ = nullptr;
  void** extra_ = nullptr;
  bool is_cooperative_ = false;
};

}  // namespace syncscope::replay
