#pragma once

#include <cuda.h>

#include <string>

#include "app/capture/call_roles.h"
#include "core/model/capture.h"
#include "core/trace/trace.h"

namespace syncscope::capture {

/// A launch in any of the driver's forms, or a graph's kernel node. It points into the call's
/// arguments or the node, so it holds only while they do. Its calls throw Refusal.
class LaunchCall {
 public:
  LaunchCall(CallRole role, const void* arguments);
  explicit LaunchCall(CUgraphNode node);

  /// It may be a CUkernel.
  CUfunction handle() const { return handle_; }
  trace::Shape shape() const;
  CUstream stream() const { return config_.hStream; }
  /// Its kernel in the current context, which this loads.
  CUfunction function() const;

  /// Sets the cluster, the shared memory and the parameters, and gives the block of arguments.
  std::string describe(CapturedLaunch& launch) const;

 private:
  void note_attribute(CUlaunchAttributeID id, const CUlaunchAttributeValue& value);

  CUlaunchConfig config_{};
  CUfunction handle_ = nullptr;
  void** parameters_ = nullptr;
  void** extra_ = nullptr;
  std::array<unsigned, 3> cluster_{};
  bool is_cooperative_ = false;
};

}  // namespace syncscope::capture
