// What a program does straight after a clock read tells a timer's start from a log's timestamp.

#include <pthread.h>

#include <cstdarg>
#include <cstdio>
#include <ctime>
#include <utility>

#include "app/audit/next_function.h"
#include "app/audit/python_sites.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

constexpr std::int64_t kStraightAfter = 200'000;

void hint_at_read(wire::Hint hint) {
  ThreadState& thread = this_thread();
  if (thread.open_read == 0 || thread.depth > 0) return;
  if (const Entry entry; entry) {
    if (thread.calls == thread.calls_at_read && now() - thread.open_read < kStraightAfter)
      write_record(head_of(wire::Type::hint, hint));
    thread.open_read = 0;
  }
}

void note_printing() { hint_at_read(wire::Hint::spent); }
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
  write_whole(wire::Read{head_of(wire::Type::read, wire::Clock::date), at, thread.muted_value});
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

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and two lists.
#define SYNCSCOPE_NOTE(note, Result, name, parameters, arguments) \
  extern "C" Result audited_##name parameters __asm__(#name);     \
  extern "C" Result audited_##name parameters {                   \
    syncscope::recorder::note();                                  \
    return SYNCSCOPE_NEXT(audited_##name, #name) arguments;       \
  }

#define SYNCSCOPE_FORWARD(name, parameters, call)          \
  extern "C" int audited_##name parameters __asm__(#name); \
  extern "C" int audited_##name parameters {               \
    va_list values;                                        \
    va_start(values, format);                              \
    const int result = call;                               \
    va_end(values);                                        \
    return result;                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(clang-diagnostic-reserved-*): the names are the C library's.
// clang-format off
SYNCSCOPE_NOTE(note_whole_seconds, time_t, time, (time_t* out), (out))
SYNCSCOPE_NOTE(note_date, tm*, localtime, (const time_t* time), (time))
SYNCSCOPE_NOTE(note_date, tm*, localtime_r, (const time_t* time, tm* out), (time, out))
SYNCSCOPE_NOTE(note_date, tm*, gmtime, (const time_t* time), (time))
SYNCSCOPE_NOTE(note_date, tm*, gmtime_r, (const time_t* time, tm* out), (time, out))
SYNCSCOPE_NOTE(note_date, char*, ctime, (const time_t* time), (time))
SYNCSCOPE_NOTE(note_date, char*, ctime_r, (const time_t* time, char* out), (time, out))
SYNCSCOPE_NOTE(note_deadline, int, pthread_cond_clockwait,
               (pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t id, const timespec* until),
               (condition, mutex, id, until))
SYNCSCOPE_NOTE(note_printing, size_t, fwrite,
               (const void* data, size_t size, size_t count, FILE* file), (data, size, count, file))
SYNCSCOPE_NOTE(note_printing, int, vfprintf,
               (FILE* file, const char* format, va_list values), (file, format, values))
SYNCSCOPE_NOTE(note_printing, int, __vfprintf_chk,
               (FILE* file, int level, const char* format, va_list values), (file, level, format, values))
SYNCSCOPE_FORWARD(printf, (const char* format, ...), audited_vfprintf(stdout, format, values))
SYNCSCOPE_FORWARD(fprintf, (FILE* file, const char* format, ...), audited_vfprintf(file, format, values))
SYNCSCOPE_FORWARD(__printf_chk, (int level, const char* format, ...),
                  audited___vfprintf_chk(stdout, level, format, values))
SYNCSCOPE_FORWARD(__fprintf_chk, (FILE* file, int level, const char* format, ...),
                  audited___vfprintf_chk(file, level, format, values))
// clang-format on
// NOLINTEND(clang-diagnostic-reserved-*)
