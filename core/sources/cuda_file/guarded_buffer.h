#pragma once

#include <memory>
#include <vector>

#include "core/device/loaded_kernel.h"
#include "core/sources/cuda_file/launch_rule.h"

namespace syncscope {

/// A whole block of 1,024 threads that write 64 bytes each stays inside it.
inline constexpr Bytes kGuardZone{64 * kKi};

/// The room that one copy of a buffer takes, so that the next is aligned as cudaMalloc aligns.
Bytes buffer_stride(Bytes bytes);

/// A kernel's buffer in one or more copies. The first, which the check uses, lies between zones of
/// known noise that show a write out of bounds.
class GuardedBuffer {
 public:
  GuardedBuffer(Device& device, LaunchArgument argument, Size copies);

  /// Fills the copies and the zones.
  void fill(LoadedKernel& kernel, Stream& stream);
  /// Throws a PointError that says where the kernel wrote.
  void require_intact_zones(Stream& stream) const;

  const LaunchArgument& argument() const { return argument_; }
  std::byte* data(Size copy = 0) const;

 private:
  /// The zone before the first copy, and then the one after it.
  std::vector<std::byte> read_zones(Stream& stream) const;

  LaunchArgument argument_;
  Size copies_;
  Bytes stride_;
  std::unique_ptr<Buffer> memory_;
  std::vector<std::byte> zones_;
};

}  // namespace syncscope
