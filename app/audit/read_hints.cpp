// What a program does straight after a clock read tells a timer's start from a log's timestamp.

#include <pthread.h>

#include <ctime>
#include <utility>

#include "app/audit/clock_reads.h"
#include "app/audit/next_function.h"
#include "app/audit/python_sites.h"
#include "app/audit/python_subtractions.h"

namespace syncscope::recorder {
namespace {

void note_deadline() { hint_at_read(wire::Hint::no_timer); }

/// No hook can stand in for datetime.now(), which is known by this instead.
bool write_script_date() {
  ThreadState& thread = this_thread();
  if (thread.muted_read == 0 || thread.depth > 0) return false;
  const Entry entry;
  const std::int64_t at = std::exchange(thread.muted_read, 0);
  constexpr std::uint32_t kMostIdleDates = 2000;
  if (!entry || now() - at > kStraightAfter || thread.idle_dates == kMostIdleDates ||
      !ask_for_script_site())
    return false;
  ++thread.idle_dates;
  const std::int64_t value = thread.muted_value / 1000 * 1000;
  write_whole(wire::Read{head_of(wire::Type::read, wire::Clock::date), at, value});
  expect_subtraction_of(value % 1'000'000'000);
  thread.open_read = 0;
  return true;
}

void note_date() {
  if (write_script_date()) return;
  if (this_thread().open_clock == wire::Clock::wall) hint_at_read(wire::Hint::no_timer);
}

/// A date that follows is made from this call's result, not from the read before it.
void note_whole_seconds() { this_thread().open_clock = wire::Clock::other; }

}  // namespace
}  // namespace syncscope::recorder

using syncscope::recorder::note_date;
using syncscope::recorder::note_deadline;
using syncscope::recorder::note_whole_seconds;

// clang-format off
SYNCSCOPE_NOTE(note_whole_seconds(), time_t, time, (time_t* out), (out))
SYNCSCOPE_NOTE(note_date(), tm*, localtime, (const time_t* time), (time))
SYNCSCOPE_NOTE(note_date(), tm*, localtime_r, (const time_t* time, tm* out), (time, out))
SYNCSCOPE_NOTE(note_date(), tm*, gmtime, (const time_t* time), (time))
SYNCSCOPE_NOTE(note_date(), tm*, gmtime_r, (const time_t* time, tm* out), (time, out))
SYNCSCOPE_NOTE(note_date(), char*, ctime, (const time_t* time), (time))
SYNCSCOPE_NOTE(note_date(), char*, ctime_r, (const time_t* time, char* out), (time, out))
SYNCSCOPE_NOTE(note_deadline(), int, pthread_cond_clockwait,
               (pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t id, const timespec* until),
               (condition, mutex, id, until))
// clang-format on
