#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <ctime>

#include "tests/mocks/cuda/simulated_gpu.h"

namespace simulated {
namespace {

constexpr Nanoseconds kSecond = 1'000'000'000;

constinit std::atomic<Nanoseconds> passed = 0;
constinit std::atomic<Nanoseconds> slept = 0;

/// An hour ahead, so that a real wait with a limit on this clock does not end at once.
Nanoseconds origin_of(clockid_t clock) {
  timespec time{};
  syscall(SYS_clock_gettime, clock, &time);
  return (time.tv_sec + 3600) * kSecond;
}

Nanoseconds steady_origin() {
  static const Nanoseconds origin = origin_of(CLOCK_MONOTONIC);
  return origin;
}

}  // namespace

Nanoseconds now() { return steady_origin() + passed; }

void pass_until(Nanoseconds time, bool is_asleep) {
  const Nanoseconds length = time - now();
  if (length <= 0) return;
  passed += length;
  if (is_asleep) slept += length;
}

extern "C" int simulated_clock(clockid_t clock, timespec* time) __asm__("clock_gettime");
extern "C" int simulated_clock(clockid_t clock, timespec* time) {
  static const Nanoseconds wall_origin = origin_of(CLOCK_REALTIME);
  const bool is_processor = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
  const Nanoseconds value = (passed += 30) + (is_processor              ? -slept
                                              : clock == CLOCK_REALTIME ? wall_origin
                                                                        : steady_origin());
  *time = {value / kSecond, value % kSecond};
  return 0;
}

/// This stands for any work on the host.
extern "C" int simulated_sleep(unsigned microseconds) __asm__("usleep");
extern "C" int simulated_sleep(unsigned microseconds) {
  pass(microseconds * kMicrosecond);
  return 0;
}

}  // namespace simulated
