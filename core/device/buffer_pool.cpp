#include "core/device/buffer_pool.h"

namespace syncscope {

std::shared_ptr<Buffer> BufferPool::take(MemoryKind kind, Bytes bytes) {
  if (kind == MemoryKind::device) return device_.allocate(kind, bytes);
  for (const Kept& kept : kept_) {
    if (kept.idle() && kept.kind == kind && kept.bytes >= bytes) return kept.buffer;
  }
  std::erase_if(kept_, [&](const Kept& kept) { return kept.idle() && kept.kind == kind; });
  return kept_.emplace_back(Kept{kind, bytes, device_.allocate(kind, bytes)}).buffer;
}

}  // namespace syncscope
