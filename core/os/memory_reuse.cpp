#include "core/os/memory_reuse.h"

#include <malloc.h>

#include <climits>

namespace syncscope {

MemoryReuse::MemoryReuse() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

/// These are glibc's own values once a large block has been freed.
MemoryReuse::~MemoryReuse() {
  mallopt(M_MMAP_MAX, 65536);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  malloc_trim(0);
}

}  // namespace syncscope
