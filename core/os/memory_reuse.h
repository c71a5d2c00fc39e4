#pragma once

namespace syncscope {

/// While one exists, the heap keeps large blocks that are freed. Work that fills and frees hundreds
/// of megabytes over and over otherwise spends a third of its time on page faults.
class MemoryReuse {
 public:
  MemoryReuse();
  MemoryReuse(const MemoryReuse&) = delete;
  MemoryReuse& operator=(const MemoryReuse&) = delete;
  ~MemoryReuse();
};

}  // namespace syncscope
