#pragma once

#include "core/device/device.h"
#include "kernels/fill.h"
#include "kernels/kernel.h"

namespace syncscope {

/// The streams of the real devices, which can also run kernels.
class KernelStream : public Stream {
 public:
  virtual void launch(const Kernel& kernel, const Operands& operands) = 0;
  /// Writes `count` words of the fill, from word `first` on, to device or pinned memory.
  virtual void fill(void* memory, const Fill& fill, Size first, Size count) = 0;
};

}  // namespace syncscope
