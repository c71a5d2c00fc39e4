#pragma once

#include <memory>

#include "core/device/device.h"

namespace syncscope {

/// Puts the device's cache in the state that a cache mode asks for.
class CacheControl {
 public:
  explicit CacheControl(Device& device) : device_(device) {}

  /// How many sets of buffers a job needs. Throws `unsupported` when the cache's size is unknown.
  Size copies_for(CacheMode mode, Bytes footprint) const;
  /// Leaves the stream idle.
  void before_sample(CacheMode mode, Stream& stream);

 private:
  Device& device_;
  std::unique_ptr<Buffer> flush_buffer_;
};

}  // namespace syncscope
