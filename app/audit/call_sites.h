#pragma once

#include <array>
#include <cstdint>

namespace syncscope::recorder {

/// A chain of callers, as the trace knows it.
struct Site {
  std::uint32_t id = 0;
  std::uint32_t idle_reads = 0;  ///< Since the thread last called CUDA or printed.
  std::uint64_t calls_seen = 0;
};

/// Where an entry point of the library was called from.
struct Caller {
  std::uintptr_t address;
  std::uintptr_t stack;
};

// A macro, because it must be evaluated in the entry point's own frame.
#define SYNCSCOPE_CALLER                                                                        \
  (::syncscope::recorder::Caller{reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)), \
                                 reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))})

/// Unwinding takes microseconds. A stack that was unwound once is known again in nanoseconds, by
/// finding the same return addresses in the same slots.
struct KnownStack {
  static constexpr std::size_t kDeepest = 64;

  Caller caller;
  Site site;
  KnownStack* next;  ///< The one that last came after it.
  std::size_t depth;
  bool has_slots;
  std::array<std::uintptr_t, kDeepest> addresses;  ///< Innermost first.
  std::array<const std::uintptr_t*, kDeepest> slots;
};

/// The site of the running entry point, which is written to the trace if it is new. Null if there
/// is no memory for it. Needs an Entry.
Site* site_of(Caller caller);

/// The same for a profiled CUDA call, whose stack goes deep enough to pass through a library.
const KnownStack* whole_stack_of(Caller caller);

/// Writes a site, and gives its id. Needs an Entry.
std::uint32_t write_stack(const std::uintptr_t* addresses, std::size_t depth);

/// Frees what the calling thread has learnt.
void release_sites();

/// Pays now for the unwinder's slow first use, which would otherwise fall into a timer.
void warm_unwinder();

}  // namespace syncscope::recorder
