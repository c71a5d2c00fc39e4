// The C library's clocks, as the program sees them. std::chrono and omp_get_wtime come here too.

#include "app/audit/clock_reads.h"

#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <ctime>

#include "app/audit/modules.h"

namespace syncscope::recorder {
namespace {

[[gnu::constructor]] void start_library() {
  start_writer();
  warm_unwinder();
}

bool is_muted(Caller caller) {
  const Module* const module = module_at(caller.address);
  return module && module->is_muted;
}

/// It is recorded if it becomes a date, as those of datetime.now() do.
void keep_muted_read(std::int64_t value) {
  this_thread().muted_read = now();
  this_thread().muted_value = value;
}

/// The program gets its value in steps of so many nanoseconds.
int read_clock(clockid_t id, timespec* time, Caller caller, std::int64_t step = 1) {
  if (this_thread().depth > 0) return real_clock(id, time);
  if (const Entry entry; entry) {
    const bool is_recorded = !is_muted(caller);
    const bool reads_first = may_stop_a_timer();
    Site* site = is_recorded && !reads_first ? site_of(caller) : nullptr;
    if (real_clock(id, time) == 0) {
      const std::int64_t value = time->tv_sec * 1'000'000'000 + time->tv_nsec;
      if (!is_recorded) {
        if (id == CLOCK_REALTIME) keep_muted_read(value);
        return 0;
      }
      const std::int64_t at = id == CLOCK_MONOTONIC ? value : now();
      if (reads_first) site = site_of(caller);
      if (site) write_read(*site, clock_named(id), at, value / step * step);
      return 0;
    }
  }
  // A read that failed is repeated here, where it can set errno.
  return real_clock(id, time);
}

}  // namespace

wire::Clock clock_named(int id) {
  switch (id) {
    case CLOCK_REALTIME:
      return wire::Clock::wall;
    case CLOCK_MONOTONIC:
      return wire::Clock::steady;
    case CLOCK_MONOTONIC_RAW:
      return wire::Clock::raw;
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID:
      return wire::Clock::processor;
    default:
      return wire::Clock::other;
  }
}

bool write_read(Site& site, wire::Clock clock, std::int64_t at, std::int64_t value) {
  constexpr std::uint32_t kMostIdleReads = 32;
  ThreadState& thread = this_thread();
  if (const std::uint64_t done = thread.calls + thread.prints; site.calls_seen != done)
    site = {.id = site.id, .calls_seen = done};
  thread.idle_site = thread.calls == thread.calls_at_read ? site.id : 0;
  thread.calls_at_read = thread.calls;
  thread.has_read = true;
  thread.open_read = 0;
  if (site.idle_reads == kMostIdleReads) return false;
  ++site.idle_reads;
  write_whole(wire::Read{head_of(wire::Type::read, clock, site.id), at, value});
  thread.open_read = at;
  thread.open_clock = clock;
  return true;
}

void hint_at_read(wire::Hint hint) {
  ThreadState& thread = this_thread();
  if (thread.open_read == 0 || thread.depth > 0) return;
  if (const Entry entry; entry) {
    if (thread.calls == thread.calls_at_read && now() - thread.open_read < kStraightAfter)
      write_record(head_of(wire::Type::hint, hint));
    thread.open_read = 0;
  }
}

}  // namespace syncscope::recorder

// Defined under other names, since the headers' declarations differ between C libraries, and
// promise the compiler that pointers which may be null are not.
extern "C" {
int audited_clock_gettime(clockid_t id, timespec* time) __asm__("clock_gettime");
int audited_gettimeofday(timeval* time, void* zone) __asm__("gettimeofday");
int audited_timespec_get(timespec* time, int base) __asm__("timespec_get");
clock_t audited_clock() __asm__("clock");

int audited_clock_gettime(clockid_t id, timespec* time) {
  return syncscope::recorder::read_clock(id, time, SYNCSCOPE_CALLER);
}

int audited_gettimeofday(timeval* time, void* zone) {
  if (zone && syscall(SYS_gettimeofday, nullptr, zone) != 0) return -1;
  timespec exact{};
  if (!time) return 0;
  if (syncscope::recorder::read_clock(CLOCK_REALTIME, &exact, SYNCSCOPE_CALLER, 1000) != 0)
    return -1;
  *time = {exact.tv_sec, exact.tv_nsec / 1000};
  return 0;
}

int audited_timespec_get(timespec* time, int base) {
  // The bases are numbered one above the clocks.
  constexpr int kLastBase = CLOCK_THREAD_CPUTIME_ID + 1;
  if (base < TIME_UTC || base > kLastBase) return 0;
  return syncscope::recorder::read_clock(base - 1, time, SYNCSCOPE_CALLER) == 0 ? base : 0;
}

clock_t audited_clock() {
  timespec used{};
  if (syncscope::recorder::read_clock(CLOCK_PROCESS_CPUTIME_ID, &used, SYNCSCOPE_CALLER, 1000) != 0)
    return -1;
  return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / (1'000'000'000 / CLOCKS_PER_SEC);
}
}
