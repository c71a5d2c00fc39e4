#include "app/audit/races/memory_map.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "app/audit/python_sites.h"
#include "app/audit/races/operation_log.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

/// By their ends. They do not overlap.
using Blocks = std::map<std::uint64_t, Block>;

struct MemoryMap {
  std::mutex mutex;
  Blocks allocations;
  Blocks pooled;
  std::uint32_t ids = 0;
  std::atomic<std::uint64_t> lowest = UINT64_MAX;  ///< That was ever allocated.
};

/// Never freed: the program's threads may run on while it exits.
MemoryMap& memory_map() {
  // A forked child may have inherited the lock in use.
  static MemoryMap* map =
      (pthread_atfork(nullptr, nullptr, [] { map = new MemoryMap; }), new MemoryMap);
  return *map;
}

Block* find_block(Blocks& blocks, std::uint64_t address) {
  const auto found = blocks.upper_bound(address);
  return found != blocks.end() && found->second.begin <= address ? &found->second : nullptr;
}

void erase_overlapping(Blocks& blocks, const Block& block) {
  for (auto at = blocks.upper_bound(block.begin);
       at != blocks.end() && at->second.begin < block.end;)
    at = blocks.erase(at);
}

}  // namespace

Block add_allocation(Block block) {
  MemoryMap& map = memory_map();
  const std::lock_guard lock(map.mutex);
  block.id = ++map.ids;
  map.lowest = std::min(map.lowest.load(), block.begin);
  erase_overlapping(map.pooled, block);
  erase_overlapping(map.allocations, block);
  return map.allocations[block.end] = block;
}

std::optional<Block> remove_allocation(std::uint64_t begin) {
  MemoryMap& map = memory_map();
  const std::lock_guard lock(map.mutex);
  const Block* const found = find_block(map.allocations, begin);
  if (!found || found->begin != begin) return {};
  erase_overlapping(map.pooled, *found);
  return map.allocations.extract(found->end).mapped();
}

std::vector<Block> remove_allocations_of(const void* context) {
  MemoryMap& map = memory_map();
  const std::lock_guard lock(map.mutex);
  std::vector<Block> removed;
  for (const auto& [end, block] : map.allocations) {
    if (block.context == context) removed.push_back(block);
  }
  for (const Block& block : removed) {
    erase_overlapping(map.pooled, block);
    map.allocations.erase(block.end);
  }
  return removed;
}

void add_pool_block(std::uint64_t begin, std::uint64_t bytes, std::uint32_t site) {
  MemoryMap& map = memory_map();
  const std::lock_guard lock(map.mutex);
  Block* const segment = find_block(map.allocations, begin);
  // The driver orders the reuse of its own pool.
  if (!segment || segment->is_stream_ordered || bytes == 0) return;
  segment->holds_pool = true;
  const Block block{
      .begin = begin, .end = begin + bytes, .memory = segment->memory, .id = ++map.ids};
  erase_overlapping(map.pooled, block);
  map.pooled[block.end] = block;
  write_operation({.flags = wire::kFromPool, .kind = wire::OpKind::allocate},
                  std::array{block.access(wire::Use::write)}, site);
}

std::optional<Block> block_at(std::uint64_t address) {
  MemoryMap& map = memory_map();
  // Most of a kernel's arguments are small numbers, which need no lock.
  if (address < map.lowest) return {};
  const std::lock_guard lock(map.mutex);
  for (Blocks* blocks : {&map.pooled, &map.allocations}) {
    if (const Block* const found = find_block(*blocks, address)) return *found;
  }
  return {};
}

void leave_protection_alone(std::uint64_t begin, std::uint64_t end) {
  MemoryMap& map = memory_map();
  const std::lock_guard lock(map.mutex);
  for (auto at = map.allocations.upper_bound(begin);
       at != map.allocations.end() && at->second.begin < end; ++at)
    at->second.has_own_protection = true;
}

/// The hook calls it for CuPy's pool, with the interpreter's lock.
extern "C" void syncscope_audit_pool_block(std::uint64_t begin, std::uint64_t bytes) {
  if (const Entry entry; entry) add_pool_block(begin, bytes, script_place_now().site);
}

}  // namespace syncscope::recorder
