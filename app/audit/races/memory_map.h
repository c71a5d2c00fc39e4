#pragma once

#include <optional>
#include <vector>

#include "core/trace/operations.h"

// The program's allocations, and the blocks that a framework's pool has cut from them.
namespace syncscope::recorder {

struct Block {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  wire::MemoryKind memory = wire::MemoryKind::device;
  const void* context = nullptr;
  bool is_stream_ordered = false;
  bool is_registered = false;  ///< Its first and last page may hold anything else.
  bool has_own_protection = false;
  bool holds_pool = false;
  std::uint32_t id = 0;

  wire::Access access(wire::Use use) const { return access(use, begin, end); }
  wire::Access access(wire::Use use, std::uint64_t from, std::uint64_t to) const {
    return {.begin = from, .end = to, .block = id, .use = use, .memory = memory};
  }
};

/// Gives it its id.
Block add_allocation(Block block);
std::optional<Block> remove_allocation(std::uint64_t begin);
std::vector<Block> remove_allocations_of(const void* context);

/// A pool's block stays until its memory is handed out again. Needs an Entry.
void add_pool_block(std::uint64_t begin, std::uint64_t bytes, std::uint32_t site);

/// The pool's block if there is one, and else the allocation.
std::optional<Block> block_at(std::uint64_t address);

/// The program calls mprotect there, so we must not.
void leave_protection_alone(std::uint64_t begin, std::uint64_t end);

}  // namespace syncscope::recorder
