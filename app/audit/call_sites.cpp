#include "app/audit/call_sites.h"

#include <sys/mman.h>
#include <unwind.h>

#include <algorithm>

#include "app/audit/modules.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {

/// Unwinding takes microseconds. A stack that was unwound once is known again in nanoseconds, by
/// finding the same return addresses in the same slots.
struct KnownStack {
  Caller caller;
  Site site;
  std::size_t depth;
  bool has_slots;
  std::array<std::uintptr_t, wire::kMostFrames> addresses;
  std::array<const std::uintptr_t*, wire::kMostFrames> slots;

  bool is_current() const {
    // Innermost first: each match shows that the next slot is still part of the stack.
    for (std::size_t i = 0; i < depth; ++i) {
      if (*slots[i] != addresses[i]) return false;
    }
    return true;
  }
};

struct SiteCache {
  std::size_t added;
  std::array<KnownStack, 64> stacks;
};

namespace {

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* data) {
  auto& stack = *static_cast<KnownStack*>(data);
  const std::uintptr_t address = _Unwind_GetIP(context);
  if (address == 0) return _URC_END_OF_STACK;
  if (stack.depth == 0 && address != stack.caller.address) return _URC_NO_REASON;
  // A call on x86 leaves its return address just below the frame. Elsewhere the check fails.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers.
  const auto* const slot = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context)) - 1;
  stack.has_slots = stack.has_slots && *slot == address;
  stack.slots[stack.depth] = slot;
  stack.addresses[stack.depth] = address;
  return ++stack.depth == wire::kMostFrames ? _URC_END_OF_STACK : _URC_NO_REASON;
}

KnownStack unwound(Caller caller) {
  KnownStack stack{.caller = caller, .has_slots = true};
  _Unwind_Backtrace(add_frame, &stack);
  if (stack.depth > 0) return stack;
  return {.caller = caller, .depth = 1, .has_slots = false, .addresses = {caller.address}};
}

std::uint32_t write_stack(const KnownStack& stack) {
  std::array<wire::Frame, wire::kMostFrames> frames{};
  for (std::size_t i = 0; i < stack.depth; ++i) {
    const Module* const module = module_at(stack.addresses[i]);
    frames[i] = {stack.addresses[i] - (module ? module->bias : 0), module ? module->name : 0};
  }
  const std::uint32_t id = new_id();
  write_record({.type = wire::Type::site, .id = id}, frames.data(),
               stack.depth * sizeof(wire::Frame));
  return id;
}

SiteCache* own_cache() {
  SiteCache*& cache = this_thread().sites;
  if (cache) return cache;
  void* const memory = mmap(nullptr, sizeof(SiteCache), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  return cache = memory == MAP_FAILED ? nullptr : static_cast<SiteCache*>(memory);
}

}  // namespace

Site* site_of(Caller caller) {
  SiteCache* const cache = own_cache();
  if (!cache) return nullptr;
  const auto begin = cache->stacks.begin();
  const auto end = begin + std::min(cache->added, cache->stacks.size());
  auto known = std::find_if(begin, end, [&](const KnownStack& stack) {
    return stack.caller.address == caller.address && stack.caller.stack == caller.stack &&
           stack.has_slots && stack.is_current();
  });
  if (known != end) return &known->site;

  KnownStack fresh = unwound(caller);
  known = std::find_if(begin, end,
                       [&](const KnownStack& stack) { return stack.addresses == fresh.addresses; });
  fresh.site = known != end ? known->site : Site{write_stack(fresh)};
  if (known == end) known = begin + cache->added++ % cache->stacks.size();
  *known = fresh;
  return &known->site;
}

void release_sites() {
  SiteCache*& cache = this_thread().sites;
  if (cache) munmap(cache, sizeof(SiteCache));
  cache = nullptr;
}

void warm_unwinder() { unwound(SYNCSCOPE_CALLER); }

}  // namespace syncscope::recorder
