// What the program prints, with the time of each call. The streams themselves are left alone, so a
// terminal stays a terminal. The C library reaches the kernel by a route of its own, so each of its
// ways to print is followed.

#include "app/audit/printed_text.h"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>

#include "app/audit/clock_reads.h"
#include "app/audit/next_function.h"
#include "app/audit/races/system_calls.h"

namespace syncscope::recorder {
namespace {

constexpr std::size_t kLongestPiece = 2048;

constinit std::atomic<std::size_t> recorded_output = 0;
constinit std::atomic<std::size_t> buffered_output = 0;

/// A process that has neither read a clock nor started CUDA has no time to print.
bool is_followed(int descriptor) {
  return (descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO) && !request().is_profile &&
         !request().finds_races && this_thread().depth == 0 && has_records() &&
         recorded_output <= wire::kMostOutput;
}

void record_output(int descriptor, std::string_view text) {
  if (!is_followed(descriptor)) return;
  const Entry entry;
  if (!entry) return;
  ++this_thread().prints;
  const std::int64_t at = now();
  std::array<char, sizeof(at) + kLongestPiece> tail;  // NOLINT(*-member-init): only written.
  std::memcpy(tail.data(), &at, sizeof(at));
  while (!text.empty()) {
    const std::size_t size = text.copy(&tail[sizeof(at)], kLongestPiece);
    if ((recorded_output += sizeof(wire::Moment) + size) > wire::kMostOutput)
      return write_notice(wire::Notice::output_cut);
    write_record(head_of(wire::Type::output, descriptor == STDERR_FILENO), tail.data(),
                 sizeof(at) + size);
    text.remove_prefix(size);
  }
}

int descriptor_of(const FILE* file) {
  return file == stdout ? STDOUT_FILENO : file == stderr ? STDERR_FILENO : -1;
}

void note_text(const FILE* file, std::string_view text) {
  hint_at_read(wire::Hint::spent);
  record_output(descriptor_of(file), text);
}

void note_character(const FILE* file, int character) {
  const auto byte = static_cast<char>(character);
  record_output(descriptor_of(file), {&byte, 1});
}

void note_line(const char* text) {
  note_text(stdout, text);
  note_character(stdout, '\n');
}

void note_format(const FILE* file, const char* format, va_list values) {
  hint_at_read(wire::Hint::spent);
  if (!is_followed(descriptor_of(file))) return;
  std::array<char, kLongestPiece> text;  // NOLINT(*-member-init): only written.
  va_list again;
  va_copy(again, values);
  // NOLINTNEXTLINE(clang-diagnostic-format-nonliteral): it is the program's.
  const int size = std::vsnprintf(text.data(), text.size(), format, again);
  va_end(again);
  if (size > 0)
    record_output(descriptor_of(file),
                  {text.data(), std::min(static_cast<std::size_t>(size), text.size() - 1)});
}

/// After the call, which has checked the address.
void note_written(int descriptor, const void* data, ssize_t size) {
  if (size <= 0) return;
  std::string_view text(static_cast<const char*>(data), static_cast<std::size_t>(size));
  if (descriptor == STDOUT_FILENO) {
    const std::size_t known = std::min<std::size_t>(buffered_output, text.size());
    buffered_output -= known;
    text.remove_prefix(known);
  }
  record_output(descriptor, text);
}

}  // namespace

void record_buffered_output(std::string_view text) {
  buffered_output += text.size();
  record_output(STDOUT_FILENO, text);
}

}  // namespace syncscope::recorder

using syncscope::recorder::note_character;
using syncscope::recorder::note_format;
using syncscope::recorder::note_line;
using syncscope::recorder::note_text;
using syncscope::recorder::note_written;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists.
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
SYNCSCOPE_NOTE(SYNCSCOPE_READS(data, size * count); note_text(file, {data, size * count}), size_t, fwrite,
               (const char* data, size_t size, size_t count, FILE* file), (data, size, count, file))
SYNCSCOPE_NOTE(SYNCSCOPE_READS(data, size * count); note_text(file, {data, size * count}), size_t, fwrite_unlocked,
               (const char* data, size_t size, size_t count, FILE* file), (data, size, count, file))
SYNCSCOPE_NOTE(note_text(file, text), int, fputs, (const char* text, FILE* file), (text, file))
SYNCSCOPE_NOTE(note_line(text), int, puts, (const char* text), (text))
SYNCSCOPE_NOTE(note_character(file, character), int, putc, (int character, FILE* file), (character, file))
SYNCSCOPE_NOTE(note_character(file, character), int, fputc, (int character, FILE* file), (character, file))
SYNCSCOPE_NOTE(note_character(stdout, character), int, putchar, (int character), (character))
SYNCSCOPE_NOTE(note_format(stdout, format, values), int, vprintf,
               (const char* format, va_list values), (format, values))
SYNCSCOPE_NOTE(note_format(file, format, values), int, vfprintf,
               (FILE* file, const char* format, va_list values), (file, format, values))
SYNCSCOPE_NOTE(note_format(file, format, values), int, __vfprintf_chk,
               (FILE* file, int level, const char* format, va_list values), (file, level, format, values))
SYNCSCOPE_FORWARD(printf, (const char* format, ...), audited_vfprintf(stdout, format, values))
SYNCSCOPE_FORWARD(fprintf, (FILE* file, const char* format, ...), audited_vfprintf(file, format, values))
SYNCSCOPE_FORWARD(__printf_chk, (int level, const char* format, ...),
                  audited___vfprintf_chk(stdout, level, format, values))
SYNCSCOPE_FORWARD(__fprintf_chk, (FILE* file, int level, const char* format, ...),
                  audited___vfprintf_chk(file, level, format, values))
// clang-format on
// NOLINTEND(clang-diagnostic-reserved-*)

extern "C" {
ssize_t audited_write(int descriptor, const void* data, size_t size) __asm__("write");
ssize_t audited_writev(int descriptor, const iovec* pieces, int count) __asm__("writev");

ssize_t audited_write(int descriptor, const void* data, size_t size) {
  SYNCSCOPE_READS(data, size);
  const ssize_t written = SYNCSCOPE_NEXT(audited_write, "write")(descriptor, data, size);
  note_written(descriptor, data, written);
  return written;
}

ssize_t audited_writev(int descriptor, const iovec* pieces, int count) {
  SYNCSCOPE_READS(pieces, static_cast<std::size_t>(count));
  const ssize_t written = SYNCSCOPE_NEXT(audited_writev, "writev")(descriptor, pieces, count);
  for (ssize_t left = written; left > 0; left -= static_cast<ssize_t>(pieces++->iov_len))
    note_written(descriptor, pieces->iov_base,
                 std::min(left, static_cast<ssize_t>(pieces->iov_len)));
  return written;
}
}

namespace syncscope::recorder {
namespace {

/// A program's first write may be in a signal handler, where looking a function up is not safe.
[[gnu::constructor]] void find_write() {
  const int error = errno;
  audited_write(-1, nullptr, 0);
  errno = error;
}

}  // namespace
}  // namespace syncscope::recorder
