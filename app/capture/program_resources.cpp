#include "app/capture/program_resources.h"

#include <algorithm>

#include "app/audit/call_arguments.h"

namespace syncscope::capture {

std::optional<Allocation> MemoryMap::extent_around(std::uint64_t address) const {
  const auto after = allocations.upper_bound(address);
  if (after == allocations.begin() || address >= std::prev(after)->second.end) return std::nullopt;
  Allocation extent = std::prev(after)->second;
  for (auto next = after; extent.is_mapped && next != allocations.end() && next->second.is_mapped &&
                          next->first == extent.end;
       ++next)
    extent.end = next->second.end;
  for (auto next = std::make_reverse_iterator(std::prev(after));
       extent.is_mapped && next != allocations.rend() && next->second.is_mapped &&
       next->second.end == extent.begin;
       ++next)
    extent.begin = next->first;

  const auto later = pool_blocks.upper_bound(address);
  if (later != pool_blocks.end()) extent.end = std::min(extent.end, later->first);
  if (later == pool_blocks.begin()) return extent;
  const auto [begin, end] = *std::prev(later);
  extent.begin = std::max(extent.begin, address < end ? begin : end);
  if (address < end) extent.end = std::min(extent.end, end);
  return extent;
}

void ProgramResources::forget_blocks(std::uint64_t begin, std::uint64_t end) {
  auto& blocks = memory_.pool_blocks;
  auto first = blocks.lower_bound(begin);
  if (first != blocks.begin() && std::prev(first)->second > begin) --first;
  blocks.erase(first, blocks.lower_bound(end));
}

void ProgramResources::forget(std::uint64_t begin, std::uint64_t end) {
  auto& all = memory_.allocations;
  for (auto one = all.lower_bound(begin); one != all.end() && one->first < end;
       one = all.erase(one))
    forget_blocks(one->first, one->second.end);
}

void ProgramResources::note_call(CallRole role, const void* arguments, CUcontext context,
                                 bool has_succeeded) {
  using enum CallRole;
  // A capture that was invalidated ends too, with an error.
  if (role < allocates || (!has_succeeded && role != ends_capture)) return;
  const auto given = [&](std::size_t index) { return recorder::argument(arguments, index); };
  const auto made = [&](std::size_t index) { return recorder::result_in(arguments, index); };
  const auto add = [&](std::uint64_t address, std::uint64_t bytes, CUcontext owner) {
    if (address == 0 || bytes == 0) return;
    forget(address, address + bytes);
    memory_.allocations[address] = {address, address + bytes, owner, role == maps};
  };
  const std::lock_guard lock(mutex_);
  if (context) contexts_.insert(context);
  switch (role) {
    case allocates:
      return add(made(0), given(1), context);
    case allocates_in_order:
      return add(made(0), given(1), nullptr);
    case allocates_rows:
      return add(made(0), made(1) * given(3), context);
    case finds_variable:
      // It may be passed to a kernel of another module.
      return add(made(0), made(1), context);
    case registers:
    case maps:
      return add(given(0), given(1), role == maps ? nullptr : context);
    case frees:
    case unmaps:
      return forget(given(0), given(0) + (role == unmaps ? given(1) : 1));
    default:
      captures_ = std::max(0, captures_ + (role == begins_capture) - (role == ends_capture));
      textures_ += (role == makes_texture) - (role == ends_texture);
  }
}

void ProgramResources::note_pool_block(std::uint64_t address, std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  forget_blocks(address, address + bytes);
  memory_.pool_blocks[address] = address + bytes;
}

void ProgramResources::note_end_of(CUcontext context) {
  const std::lock_guard lock(mutex_);
  contexts_.erase(context);
  std::erase_if(memory_.allocations,
                [&](const auto& entry) { return entry.second.context == context; });
}

MemoryMap ProgramResources::memory() const {
  const std::lock_guard lock(mutex_);
  return memory_;
}

std::set<CUcontext> ProgramResources::contexts() const {
  const std::lock_guard lock(mutex_);
  return contexts_;
}

bool ProgramResources::is_capturing() const {
  const std::lock_guard lock(mutex_);
  return captures_ > 0;
}

bool ProgramResources::has_textures() const {
  const std::lock_guard lock(mutex_);
  return textures_ > 0;
}

}  // namespace syncscope::capture
