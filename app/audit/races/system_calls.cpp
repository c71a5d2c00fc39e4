#include "app/audit/races/system_calls.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>

#include "app/audit/next_function.h"
#include "app/audit/races/memory_map.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {

SystemCallBuffers::SystemCallBuffers(const void* data, std::size_t size, bool is_written,
                                     Caller caller) {
  if (are_watches_expected())
    open(std::array{iovec{const_cast<void*>(data), size}}, is_written, caller);
}

SystemCallBuffers::SystemCallBuffers(const iovec* pieces, std::size_t count, bool are_written,
                                     Caller caller) {
  if (are_watches_expected() && pieces && count <= IOV_MAX)
    open({pieces, count}, are_written, caller);
}

void SystemCallBuffers::open(std::span<const iovec> pieces, bool are_written, Caller caller) {
  const int error = errno;
  AddressRange all{UINT64_MAX, 0};
  for (const iovec& piece : pieces) {
    const auto begin = reinterpret_cast<std::uint64_t>(piece.iov_base);
    const AddressRange bytes{begin, begin + std::min<std::size_t>(piece.iov_len, INT_MAX)};
    if (bytes.begin >= bytes.end) continue;
    note_host_access({bytes, are_written}, caller);
    all = {std::min(all.begin, bytes.begin), std::max(all.end, bytes.end)};
  }
  if (all.end != 0) open_pages(opening_ = {pages_around(all), are_written});
  errno = error;
}

SystemCallBuffers::~SystemCallBuffers() {
  if (opening_ == Opening{}) return;
  const int error = errno;
  close_pages(opening_);
  errno = error;
}

}  // namespace syncscope::recorder

// printed_text.cpp stands in for write, writev and fwrite.
// NOLINTBEGIN(clang-diagnostic-reserved-*): the names are the C library's.
// clang-format off
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, read, (int file, void* to, size_t n), (file, to, n))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, __read_chk, (int file, void* to, size_t n, size_t room), (file, to, n, room))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, pread, (int file, void* to, size_t n, off_t at), (file, to, n, at))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, pread64, (int file, void* to, size_t n, off_t at), (file, to, n, at))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, recv, (int file, void* to, size_t n, int flags), (file, to, n, flags))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, recvfrom, (int file, void* to, size_t n, int flags, void* peer, void* length), (file, to, n, flags, peer, length))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, getrandom, (void* to, size_t n, unsigned flags), (to, n, flags))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, size * n), size_t, fread, (void* to, size_t size, size_t n, FILE* file), (to, size, n, file))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, size * n), size_t, fread_unlocked, (void* to, size_t size, size_t n, FILE* file), (to, size, n, file))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, size * n), size_t, __fread_chk, (void* to, size_t room, size_t size, size_t n, FILE* file), (to, room, size, n, file))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, readv, (int file, const iovec* to, unsigned n), (file, to, n))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, preadv, (int file, const iovec* to, unsigned n, off_t at), (file, to, n, at))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, preadv64, (int file, const iovec* to, unsigned n, off_t at), (file, to, n, at))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to, n), ssize_t, preadv64v2, (int file, const iovec* to, unsigned n, off_t at, int flags), (file, to, n, at, flags))
SYNCSCOPE_NOTE(SYNCSCOPE_WRITES(to->msg_iov, to->msg_iovlen), ssize_t, recvmsg, (int file, msghdr* to, int flags), (file, to, flags))
SYNCSCOPE_NOTE(SYNCSCOPE_READS(from, n), ssize_t, pwrite, (int file, const void* from, size_t n, off_t at), (file, from, n, at))
SYNCSCOPE_NOTE(SYNCSCOPE_READS(from, n), ssize_t, pwrite64, (int file, const void* from, size_t n, off_t at), (file, from, n, at))
SYNCSCOPE_NOTE(SYNCSCOPE_READS(from, n), ssize_t, send, (int file, const void* from, size_t n, int flags), (file, from, n, flags))
SYNCSCOPE_NOTE(SYNCSCOPE_READS(from, n), ssize_t, sendto, (int file, const void* from, size_t n, int flags, const void* peer, unsigned length), (file, from, n, flags, peer, length))
SYNCSCOPE_NOTE(SYNCSCOPE_READS(from, n), ssize_t, pwritev, (int file, const iovec* from, unsigned n, off_t at), (file, from, n, at))
SYNCSCOPE_NOTE(SYNCSCOPE_READS(from, n), ssize_t, pwritev64, (int file, const iovec* from, unsigned n, off_t at), (file, from, n, at))
SYNCSCOPE_NOTE(SYNCSCOPE_READS(from, n), ssize_t, pwritev64v2, (int file, const iovec* from, unsigned n, off_t at, int flags), (file, from, n, at, flags))
SYNCSCOPE_NOTE(SYNCSCOPE_READS(from->msg_iov, from->msg_iovlen), ssize_t, sendmsg, (int file, const msghdr* from, int flags), (file, from, flags))
// clang-format on
// NOLINTEND(clang-diagnostic-reserved-*)

namespace syncscope::recorder {
namespace {

void note_own_protection(const void* address, std::size_t size) {
  if (!are_watches_expected()) return;
  const Entry entry;
  const auto begin = reinterpret_cast<std::uint64_t>(address);
  if (entry) leave_protection_alone(begin, begin + size);
  abandon_watches({begin, begin + size});
}

/// These reach buffers through tables of their own, or long after the call.
void note_raw_call(long number) {
  constexpr std::array<long, 11> kMoveData{
      SYS_read,          SYS_write,     SYS_pread64,  SYS_pwrite64,         SYS_readv,
      SYS_writev,        SYS_io_submit, SYS_vmsplice, SYS_process_vm_readv, SYS_process_vm_writev,
      SYS_io_uring_enter};
  if (!are_watches_expected() || std::ranges::count(kMoveData, number) == 0) return;
  const Entry entry;
  stop_watching();
}

}  // namespace
}  // namespace syncscope::recorder

SYNCSCOPE_NOTE(syncscope::recorder::note_own_protection(address, size), int, mprotect,
               (void* address, size_t size, int protection), (address, size, protection))
SYNCSCOPE_NOTE(syncscope::recorder::note_raw_call(number), long, syscall,
               (long number, long a, long b, long c, long d, long e, long f),
               (number, a, b, c, d, e, f))

namespace {

/// Their first use may be in a signal handler, where looking a function up is not safe.
[[gnu::constructor]] void find_system_calls() {
  const int error = errno;
  audited_read(-1, nullptr, 0);
  audited_mprotect(nullptr, 0, PROT_NONE);
  audited_syscall(SYS_getpid, 0, 0, 0, 0, 0, 0);
  errno = error;
}

}  // namespace
