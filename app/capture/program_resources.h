#pragma once

#include <cuda.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "app/capture/call_roles.h"

namespace syncscope::capture {

struct Allocation {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  CUcontext context = nullptr;  ///< The one that it ends with, if there is one.
  bool is_mapped = false;       ///< It may be one piece of a longer stretch.
};

/// The program's memory at one moment.
struct MemoryMap {
  std::map<std::uint64_t, Allocation> allocations;
  /// What a framework's pool last handed out, by their beginnings. One that was freed stays until
  /// its memory is reused, since queued work may still use it.
  std::map<std::uint64_t, std::uint64_t> pool_blocks;

  /// The allocation that holds an address, or the block of it, or the gap between two blocks.
  std::optional<Allocation> extent_around(std::uint64_t address) const;
};

/// What the program holds in CUDA, as its calls show. Any thread may use it.
class ProgramResources {
 public:
  /// Of a call that has returned.
  void note_call(CallRole role, const void* arguments, CUcontext context, bool has_succeeded);
  void note_pool_block(std::uint64_t address, std::uint64_t bytes);
  void note_end_of(CUcontext context);

  MemoryMap memory() const;
  std::set<CUcontext> contexts() const;
  bool is_capturing() const;
  bool has_textures() const;

 private:
  void forget_blocks(std::uint64_t begin, std::uint64_t end);
  void forget(std::uint64_t begin, std::uint64_t end);

  mutable std::mutex mutex_;
  MemoryMap memory_;
  std::set<CUcontext> contexts_;
  int captures_ = 0;
  int textures_ = 0;
};

}  // namespace syncscope::capture
