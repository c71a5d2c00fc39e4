#pragma once

#include "core/device/device.h"
#include "kernels/cuda/handles.h"
#include "kernels/cuda/launch.h"

namespace syncscope {

/// A kernel that watches a flag in pinned memory until the host sets it, or its time is up.
class CudaGate : public Gate {
 public:
  CudaGate(GateFlags& flags, Duration timeout) : flags_(flags), timeout_(timeout) {}

  void close(Stream& stream, Duration linger) override;
  void open() override { flags_.open = 1; }
  bool timed_out() override { return flags_.timed_out != 0; }

 private:
  volatile GateFlags& flags_;
  Duration timeout_;
};

}  // namespace syncscope
