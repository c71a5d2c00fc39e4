#include "app/audit/races/page_watch.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <span>

#include "app/audit/modules.h"
#include "app/audit/next_function.h"
#include "app/audit/races/operation_log.h"
#include "app/audit/torch_operators.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

struct Watch {
  HostSide side;
  AddressRange pages;
  std::uint32_t stray_faults = 0;  ///< On the bytes of neighbours.
  // Its first read, which may turn out to be polling.
  HostAccess first;
  std::uint32_t first_value = 0;
  std::uint32_t reads = 0;

  bool forbids_reads() const { return side.access.use == wire::Use::write; }
};

template <class Item, std::size_t kCapacity>
struct FixedList {
  std::array<Item, kCapacity> room{};
  std::size_t size = 0;

  std::span<Item> items() { return {room.data(), size}; }
  bool is_full() const { return size == kCapacity; }
  void add(const Item& item) { room[size++] = item; }
  Item take(std::size_t index) { return std::exchange(room[index], room[--size]); }
};

constinit struct {
  FixedList<Watch, 512> watches;
  FixedList<Opening, 1024> openings;
  std::atomic<bool> is_locked = false;
  std::atomic<bool> is_expected = false;
  std::atomic<std::uint64_t> changes = 0;
  bool has_stopped = false;
  std::uint64_t stray_faults = 0;
  std::int64_t began = 0;
} watching;

/// False in a signal handler that has interrupted its holder.
class WatchLock {
 public:
  WatchLock() : is_new_(!std::exchange(is_held, true)) {
    while (is_new_ && watching.is_locked.exchange(true, std::memory_order_acquire)) sched_yield();
  }
  WatchLock(const WatchLock&) = delete;
  WatchLock& operator=(const WatchLock&) = delete;
  ~WatchLock() {
    if (!is_new_) return;
    watching.is_locked.store(false, std::memory_order_release);
    is_held = false;
  }
  explicit operator bool() const { return is_new_; }

 private:
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local bool is_held = false;
  bool is_new_;
};

bool set_protection(AddressRange pages, int protection) {
  ++watching.changes;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is the program's address.
  return SYNCSCOPE_NEXT(mprotect, "mprotect")(reinterpret_cast<void*>(pages.begin),
                                              pages.end - pages.begin, protection) == 0;
}

constexpr int kOpenPage = PROT_READ | PROT_WRITE;

/// Shortens `run` so that `other` has all of it or none, and says which.
bool cut_to_fit(AddressRange& run, const AddressRange& other) {
  if (other.end > run.begin)
    run.end = std::min(run.end, other.begin > run.begin ? other.begin : other.end);
  return other.holds(run.begin);
}

int allowed_by_watches(AddressRange& run) {
  int protection = kOpenPage;
  for (const Watch& watch : watching.watches.items()) {
    if (cut_to_fit(run, watch.pages)) protection &= watch.forbids_reads() ? PROT_NONE : PROT_READ;
  }
  return protection;
}

/// Gives each page what its watches and openings allow. One with no watch is left alone, unless it
/// has just `lost_a_watch`.
bool apply_protection(AddressRange pages, bool lost_a_watch = false) {
  bool has_worked = true;
  for (AddressRange run = pages; run.begin < pages.end; run = {run.end, pages.end}) {
    int protection = allowed_by_watches(run);
    if (protection == kOpenPage && !lost_a_watch) continue;
    for (const Opening& opening : watching.openings.items()) {
      if (cut_to_fit(run, opening.pages))
        protection |= opening.allows_writes ? kOpenPage : PROT_READ;
    }
    has_worked = set_protection(run, protection) && has_worked;
  }
  return has_worked;
}

void remove_watches(const auto& is_done) {
  for (std::size_t i = watching.watches.size; i-- > 0;) {
    if (is_done(watching.watches.room[i])) apply_protection(watching.watches.take(i).pages, true);
  }
}

void give_up_on(const auto& is_lost) {
  remove_watches([&](Watch& watch) {
    if (!is_lost(watch)) return false;
    if (watch.reads == 0 && this_thread().is_busy) write_unwatched(watch.side);
    return true;
  });
}

void stop_while_locked() {
  watching.has_stopped = true;
  give_up_on([](const Watch&) { return true; });
}

/// Each takes some 10 µs. They may take about a quarter of the run.
bool are_too_many(std::uint32_t stray_faults) {
  constexpr std::uint32_t kMostForOne = 2048;
  constexpr std::int64_t kHeadStart = 20'000;
  constexpr std::int64_t kNanosecondsForEach = 40'000;
  return stray_faults > kMostForOne ||
         static_cast<std::int64_t>(watching.stray_faults) >
             kHeadStart + (now() - watching.began) / kNanosecondsForEach;
}

/// The bytes at an address whose page is open.
std::uint32_t value_at(std::uint64_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is the program's address.
  return *reinterpret_cast<const volatile std::uint32_t*>(address & ~std::uint64_t{3});
}

/// A host function runs on a thread of the driver's, in the order of its stream.
bool runs_for_driver(Caller caller) {
  const KnownStack* const stack = whole_stack_of(caller);
  return stack && std::any_of(stack->addresses.begin(), stack->addresses.begin() + stack->depth,
                              [](std::uintptr_t address) {
                                const Module* const module = module_at(address);
                                return module && module->is_driver;
                              });
}

/// What an access means for the watches that it hits.
struct Hits {
  std::optional<HostSide> first;
  std::optional<HostSide> polled;

  /// Whether the watch has done its job.
  bool add(Watch& watch, const HostAccess& access) {
    constexpr std::uint32_t kReadsOfAPoll = 16;
    if (watch.reads++ == 0) {
      first = watch.side;
      if (access.is_write || access.instruction == 0) return true;
      watch.first = access;
      watch.first_value = value_at(access.bytes.begin);
      return false;
    }
    if (access.instruction != watch.first.instruction || access.bytes != watch.first.bytes)
      return true;
    if (watch.reads < kReadsOfAPoll && value_at(access.bytes.begin) == watch.first_value)
      return false;
    polled = watch.side;
    return true;
  }
};

}  // namespace

AddressRange pages_around(AddressRange bytes) {
  const auto rest = static_cast<std::uint64_t>(getpagesize()) - 1;
  return {bytes.begin & ~rest, (bytes.end + rest) & ~rest};
}

AddressRange pages_within(AddressRange bytes) {
  return {pages_around({0, bytes.begin}).end, pages_around({bytes.end, 0}).begin};
}

void write_unwatched(const HostSide& side) {
  write_operation({.handle = side.copy, .kind = wire::OpKind::unwatched}, {&side.access, 1});
}

void watch_pages(const HostSide& side, AddressRange pages) {
  const WatchLock lock;
  if (!lock || watching.has_stopped) return write_unwatched(side);
  for (Watch& watch : watching.watches.items()) {
    if (watch.side.access != side.access) continue;
    watch = {.side = side, .pages = watch.pages};
    return;
  }
  if (watching.watches.is_full()) {
    const std::uint64_t oldest =
        std::ranges::min(watching.watches.items(), {}, [](const Watch& one) {
          return one.side.copy;
        }).side.copy;
    give_up_on([&](const Watch& watch) { return watch.side.copy == oldest; });
  }
  watching.watches.add({.side = side, .pages = pages});
  if (!apply_protection(pages))
    give_up_on([&](const Watch& watch) { return watch.side.copy == side.copy; });
}

void end_watches(AddressRange bytes) {
  if (const WatchLock lock; lock)
    remove_watches([&](const Watch& watch) { return watch.side.bytes().meets(bytes); });
}

void abandon_watches(AddressRange bytes) {
  if (const WatchLock lock; lock)
    give_up_on([&](const Watch& watch) { return watch.pages.meets(bytes); });
}

void stop_watching() {
  if (const WatchLock lock; lock) stop_while_locked();
}

void expect_watches() {
  if (watching.is_expected.exchange(true)) return;
  watching.began = now();
  pthread_atfork(nullptr, nullptr, [] {
    watching.is_locked = false;
    remove_watches([](const Watch&) { return true; });
  });
}

bool are_watches_expected() { return watching.is_expected.load(std::memory_order_relaxed); }

bool is_watched(AddressRange pages) {
  const WatchLock lock;
  return std::ranges::any_of(watching.watches.items(),
                             [&](const Watch& watch) { return watch.pages.meets(pages); });
}

void open_pages(const Opening& opening) {
  const WatchLock lock;
  if (lock && !watching.openings.is_full()) {
    watching.openings.add(opening);
    apply_protection(opening.pages);
    return;
  }
  if (lock) return stop_while_locked();
  for (const Watch& watch : watching.watches.items()) {
    if (watch.pages.meets(opening.pages)) set_protection(watch.pages, kOpenPage);
  }
}

void close_pages(const Opening& opening) {
  const WatchLock lock;
  const std::span<Opening> all = watching.openings.items();
  const auto found = std::ranges::find(all, opening);
  if (!lock || found == all.end()) return;
  watching.openings.take(static_cast<std::size_t>(found - all.begin()));
  apply_protection(opening.pages);
}

std::uint64_t protection_changes() { return watching.changes; }

void note_host_access(const HostAccess& access, Caller caller) {
  const Entry entry;
  // The driver reads a small source inside the call that copies it.
  const bool is_programs = entry && this_thread().depth == 0;
  Hits hits;
  if (const WatchLock lock; lock) {
    const AddressRange pages = pages_around(access.bytes);
    const auto is_hit = [&](const Watch& watch) {
      return watch.pages.meets(pages) && (access.is_write || watch.forbids_reads());
    };
    const auto is_stray = [&](const Watch& watch) {
      return !is_programs || !watch.side.bytes().meets(access.bytes);
    };
    bool has_strayed = false;
    give_up_on([&](Watch& watch) -> bool {
      if (!is_hit(watch) || !is_stray(watch)) return false;
      has_strayed = true;
      return watch.reads > 0 || are_too_many(++watch.stray_faults);
    });
    watching.stray_faults += has_strayed ? 1 : 0;
    remove_watches(
        [&](Watch& watch) { return is_hit(watch) && !is_stray(watch) && hits.add(watch, access); });
  }
  if (hits.polled)
    write_operation({.handle = hits.polled->copy,
                     .flags = wire::kIsPolling,
                     .kind = wire::OpKind::host_access});
  if (hits.first) write_host_access(access, *hits.first, caller);
}

void write_host_access(const HostAccess& access, const HostSide& side, Caller caller) {
  if (runs_for_driver(caller)) return write_unwatched(side);
  wire::Access made = side.access;
  made.begin = access.bytes.begin;
  made.end = access.bytes.end;
  made.use = access.is_write ? wire::Use::write : wire::Use::read;
  // PyTorch spreads a large operator over threads that run no script.
  const std::uint32_t helped = is_script_thread() ? 0 : latest_operator_site();
  write_operation({.handle = side.copy,
                   .flags = access.frees ? wire::kFrees : 0,
                   .kind = wire::OpKind::host_access},
                  {&made, 1}, helped != 0 ? helped : exact_site(caller));
}

}  // namespace syncscope::recorder
