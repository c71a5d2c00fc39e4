#include "app/audit/call_sites.h"

#include <sys/mman.h>
#include <unwind.h>

#include <algorithm>
#include <cstddef>

#include "app/audit/modules.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {

struct SiteCache {
  std::size_t added;
  KnownStack* latest;
  std::array<KnownStack, 1024> stacks;
};

namespace {

/// These are enough for an audit, which takes stacks inside the program's timers.
constexpr std::size_t kFewStacks = 64;
constexpr std::size_t kFewFrames = 24;

struct Unwinding {
  KnownStack stack;
  std::size_t deepest;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* data) {
  auto& [stack, deepest] = *static_cast<Unwinding*>(data);
  const std::uintptr_t address = _Unwind_GetIP(context);
  if (address == 0) return _URC_END_OF_STACK;
  if (stack.depth == 0 && address != stack.caller.address) return _URC_NO_REASON;
  // A call on x86 leaves its return address just below the frame. Elsewhere the check fails.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers.
  const auto* const slot = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context)) - 1;
  stack.has_slots = stack.has_slots && *slot == address;
  stack.slots[stack.depth] = slot;
  stack.addresses[stack.depth] = address;
  return ++stack.depth == deepest ? _URC_END_OF_STACK : _URC_NO_REASON;
}

KnownStack unwound(Caller caller, std::size_t deepest) {
  Unwinding unwinding{{.caller = caller, .has_slots = true}, deepest};
  _Unwind_Backtrace(add_frame, &unwinding);
  if (unwinding.stack.depth > 0) return unwinding.stack;
  return {.caller = caller, .depth = 1, .has_slots = false, .addresses = {caller.address}};
}

bool is_current(const KnownStack& stack, Caller caller) {
  if (stack.caller.address != caller.address || stack.caller.stack != caller.stack ||
      !stack.has_slots)
    return false;
  // Innermost first: each match shows that the next slot is still part of the stack.
  for (std::size_t i = 0; i < stack.depth; ++i) {
    if (*stack.slots[i] != stack.addresses[i]) return false;
  }
  return true;
}

SiteCache* own_cache() {
  SiteCache*& cache = this_thread().sites;
  if (cache) return cache;
  void* const memory =
      mmap(nullptr, sizeof(SiteCache), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  // Touched together, so that a page fault does not fall into one timer after another.
  std::memset(memory, 0, offsetof(SiteCache, stacks) + kFewStacks * sizeof(KnownStack));
  return cache = static_cast<SiteCache*>(memory);
}

KnownStack& find_stack(SiteCache& cache, Caller caller, std::size_t deepest) {
  const std::size_t capacity =
      request().is_profile || request().finds_races ? cache.stacks.size() : kFewStacks;
  KnownStack* const begin = cache.stacks.data();
  KnownStack* const end = begin + std::min(cache.added, capacity);
  KnownStack* known =
      std::find_if(begin, end, [&](const KnownStack& stack) { return is_current(stack, caller); });
  if (known != end) return *known;

  KnownStack fresh = unwound(caller, deepest);
  known = std::find_if(begin, end,
                       [&](const KnownStack& stack) { return stack.addresses == fresh.addresses; });
  fresh.site = known != end ? known->site : Site{write_stack(fresh.addresses.data(), fresh.depth)};
  if (known == end) known = begin + cache.added++ % capacity;
  return *known = fresh;
}

KnownStack* stack_of(Caller caller, std::size_t deepest) {
  SiteCache* const cache = own_cache();
  if (!cache) return nullptr;
  KnownStack* const previous = cache->latest;
  if (previous && previous->next && is_current(*previous->next, caller))
    return cache->latest = previous->next;
  cache->latest = &find_stack(*cache, caller, deepest);
  if (previous) previous->next = cache->latest;
  return cache->latest;
}

}  // namespace

Site* site_of(Caller caller) {
  KnownStack* const stack = stack_of(caller, kFewFrames);
  return stack ? &stack->site : nullptr;
}

const KnownStack* whole_stack_of(Caller caller) { return stack_of(caller, KnownStack::kDeepest); }

std::uint32_t write_stack(const std::uintptr_t* addresses, std::size_t depth) {
  std::array<wire::Frame, KnownStack::kDeepest> frames{};
  for (std::size_t i = 0; i < depth; ++i) {
    const Module* const module = module_at(addresses[i]);
    frames[i] = {addresses[i] - (module ? module->bias : 0), module ? module->name : 0};
  }
  const std::uint32_t id = new_id();
  write_record({.type = wire::Type::site, .id = id}, frames.data(), depth * sizeof(wire::Frame));
  return id;
}

void release_sites() {
  SiteCache*& cache = this_thread().sites;
  if (cache) munmap(cache, sizeof(SiteCache));
  cache = nullptr;
}

void warm_unwinder() { unwound(SYNCSCOPE_CALLER, kFewFrames); }

}  // namespace syncscope::recorder
