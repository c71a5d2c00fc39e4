#include "core/timers/cache_control.h"

#include <algorithm>

#include "core/model/errors.h"

namespace syncscope {

Size CacheControl::copies_for(CacheMode mode, Bytes footprint) const {
  const Bytes cache = device_.info().cache;
  if (mode != CacheMode::hot && cache.count == 0) {
    throw PointError(Status::unsupported, "the size of this device's cache is unknown");
  }
  if (mode != CacheMode::rotate || footprint.count == 0) return 1;
  return ((cache * 4).count - 1) / footprint.count + 1;
}

void CacheControl::before_sample(CacheMode mode, Stream& stream) {
  if (mode != CacheMode::cold) return;
  // Twice the cache, since lines are not evicted strictly by age.
  const Bytes cache = device_.info().cache;
  const Bytes flushed = std::max(cache, std::min(cache * 2, Bytes{256 * kMi}));
  if (!flush_buffer_) flush_buffer_ = device_.allocate(MemoryKind::device, flushed);
  device_.release_kept_cache();
  stream.clear(flush_buffer_->data(), flushed);
  stream.synchronize();
}

}  // namespace syncscope
