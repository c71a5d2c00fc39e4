#include "app/audit/trace_writer.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <ctime>
#include <map>
#include <mutex>
#include <string>

#include "app/audit/call_sites.h"

namespace syncscope::recorder {
namespace {

constexpr std::size_t kSmallestChunk = 16 << 10;
constexpr std::size_t kLargestChunk = 256 << 10;

// The general model of thread-local storage may call malloc.
[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadState thread_state{};

constinit struct {
  std::array<char, PATH_MAX> path{};
  std::size_t folder_length = 0;
  Request request;
  std::size_t largest = wire::kLargestFile;
  std::atomic<bool> is_open = false;
  std::atomic<bool> is_full = false;
  /// It stays mapped, since a thread that has no chunk may be the one to find the file full.
  std::atomic<wire::ChunkHead*> first_chunk = nullptr;
  std::atomic<std::size_t> size = 0;
  std::atomic<std::uint32_t> ids = 0;
  std::atomic<std::uint32_t> threads = 0;
  std::uint32_t generation = 1;
  pthread_key_t thread_end{};
  int (*clock)(clockid_t, timespec*) = nullptr;
} output;

/// The time is in the name because exec keeps the process id.
void name_file() {
  char* const end = output.path.data() + output.path.size() - 1;
  char* at = output.path.data() + output.folder_length;
  *at++ = '/';
  at = std::to_chars(at, end, now()).ptr;
  *at++ = '-';
  at = std::to_chars(at, end, getpid()).ptr;
  std::strcpy(at, ".trace");
}

void unmap_chunk(wire::ChunkHead* chunk) {
  if (chunk && chunk != output.first_chunk) munmap(chunk, chunk->size);
}

void release_thread(void* /*unused*/) {
  const Entry entry;
  unmap_chunk(thread_state.chunk);
  thread_state.chunk = nullptr;
  release_sites();
}

void restart_in_child() {
  release_thread(nullptr);
  unmap_chunk(output.first_chunk.exchange(nullptr));
  thread_state = {};
  output.size = 0;
  output.is_full = false;
  ++output.generation;
  name_file();
}

/// The file is opened each time, since a program may close descriptors that it does not know. Null,
/// with errno set or zero at our own limit, if it cannot grow.
void* map_chunk(std::size_t size) {
  const std::size_t offset = output.size.fetch_add(size);
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  errno = offset + size > output.largest ? 0 : EFBIG;
  if (offset + size > std::min<rlim_t>(output.largest, limit.rlim_cur)) return nullptr;
  int cancel_state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  void* memory = MAP_FAILED;
  if (const int file = open(output.path.data(), O_RDWR | O_CREAT | O_CLOEXEC, 0600); file >= 0) {
    // Claimed now, because a full disk would later be a SIGBUS in the program.
    errno = posix_fallocate(file, static_cast<off_t>(offset), static_cast<off_t>(size));
    if (errno == 0) {
      memory =
          mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, static_cast<off_t>(offset));
    }
    close(file);
  }
  pthread_setcancelstate(cancel_state, nullptr);
  if (memory == MAP_FAILED) return nullptr;
  // Touched together, so that a page fault does not fall into one timer after another.
  for (std::size_t at = 0; at < size; at += wire::kChunkAlignment)
    static_cast<volatile char*>(memory)[at] = 0;
  return memory;
}

bool next_chunk(ThreadState& thread) {
  wire::ChunkHead* const old = thread.chunk;
  const std::size_t size = old ? std::min<std::size_t>(std::size_t{2} * old->size, kLargestChunk)
                               : std::max<std::size_t>(kSmallestChunk, getpagesize());
  void* const memory = map_chunk(size);
  if (!memory) {
    if (wire::ChunkHead* const first = output.first_chunk;
        !output.is_full.exchange(true) && first) {
      first->cut_error = errno;
      first->cut_at = now();
    }
    return false;
  }
  if (thread.id == 0) thread.id = ++output.threads;
  wire::ChunkHead head{
      .size = static_cast<std::uint32_t>(size), .used = sizeof(head), .thread = thread.id};
  prctl(PR_GET_NAME, head.thread_name.data());
  thread.chunk = static_cast<wire::ChunkHead*>(std::memcpy(memory, &head, sizeof(head)));
  thread.packer = {};
  wire::ChunkHead* none = nullptr;
  output.first_chunk.compare_exchange_strong(none, thread.chunk);
  if (!old) pthread_setspecific(output.thread_end, &thread);
  unmap_chunk(old);
  return true;
}

/// Null if the file is full.
char* room_for(std::size_t size) {
  ThreadState& thread = thread_state;
  if (output.is_full.load(std::memory_order_relaxed)) return nullptr;
  const bool fits = thread.chunk && thread.chunk->used + size <= thread.chunk->size;
  return fits || next_chunk(thread) ? reinterpret_cast<char*>(thread.chunk) + thread.chunk->used
                                    : nullptr;
}

void commit(std::size_t size) {
  std::uint32_t& used = thread_state.chunk->used;
  std::atomic_ref(used).store(used + static_cast<std::uint32_t>(size), std::memory_order_release);
}

void pack_into_chunk(const auto& record) {
  if (char* const at = room_for(wire::kLargestPacked)) commit(thread_state.packer.pack(record, at));
}

void read_request() {
  output.request.is_profile = std::getenv(wire::kCallSitesVariable) != nullptr;
  output.request.finds_races = std::getenv(wire::kRacesVariable) != nullptr;
  if (output.request.is_profile && !std::getenv(wire::kCaptureVariable)) output.largest = SIZE_MAX;
  for (const auto& [name, time] : {std::pair{wire::kFromVariable, &output.request.from},
                                   {wire::kUntilVariable, &output.request.until}}) {
    if (const char* const text = std::getenv(name))
      std::from_chars(text, text + std::strlen(text), *time);
  }
}

}  // namespace

ThreadState& this_thread() { return thread_state; }

Entry::Entry() : entered_(!thread_state.is_busy && output.is_open) {
  if (!entered_) return;
  thread_state.is_busy = true;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  errno_ = errno;
}

Entry::~Entry() {
  if (!entered_) return;
  errno = errno_;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread_state.is_busy = false;
}

void start_writer() {
  output.clock = reinterpret_cast<decltype(output.clock)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const char* const folder = std::getenv(wire::kFolderVariable);
  constexpr std::size_t kRoomForName = 64;
  if (!folder || std::strlen(folder) + kRoomForName > output.path.size()) return;
  output.folder_length = std::strlen(folder);
  std::memcpy(output.path.data(), folder, output.folder_length);
  name_file();
  read_request();
  output.is_open = pthread_key_create(&output.thread_end, release_thread) == 0 &&
                   pthread_atfork(nullptr, nullptr, restart_in_child) == 0;
}

void close_writer() { output.is_open = false; }

const Request& request() { return output.request; }

void announce(wire::Milestone milestone) {
  // Not on the heap, whose lock a crashed thread may hold.
  std::array<char, PATH_MAX> pipe = output.path;
  std::strcpy(pipe.data() + output.folder_length + 1, wire::kStartsPipe);
  // Opened for reading too, so that a write raises no SIGPIPE if the audit has gone.
  const int file = open(pipe.data(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return;
  [[maybe_unused]] const ssize_t written = write(file, &milestone, 1);
  close(file);
}

bool is_preloaded() {
  // The driver loads this library privately, so only a preloaded one is among the global symbols.
  return dlsym(dlopen(nullptr, RTLD_LAZY), "syncscope_audit_wrap_clock") != nullptr;
}

bool has_records() { return output.size != 0; }

std::uint32_t file_generation() { return output.generation; }

int real_clock(int clock, timespec* time) {
  // Other libraries' constructors can run before ours.
  return output.clock ? output.clock(clock, time)
                      : static_cast<int>(syscall(SYS_clock_gettime, clock, time));
}

std::int64_t now() {
  timespec time{};
  real_clock(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::uint32_t new_id() { return ++output.ids; }

void write_record(wire::Head head, const void* tail, std::size_t size) {
  head.size = static_cast<std::uint16_t>(sizeof(head) + size);
  char* const at = room_for(head.size);
  if (!at) return;
  std::memcpy(at, &head, sizeof(head));
  if (size > 0) std::memcpy(at + sizeof(head), tail, size);
  commit(head.size);
}

void write_packed(const wire::Call& call) { pack_into_chunk(call); }
void write_packed(const wire::Work& work) { pack_into_chunk(work); }

std::uint32_t write_name(std::string_view text) {
  const std::uint32_t id = new_id();
  write_record({.type = wire::Type::name, .id = id}, text.data(),
               std::min(text.size(), wire::kLongestName));
  return id;
}

std::uint32_t shared_name(std::string_view text, std::size_t most) {
  struct Names {
    std::mutex mutex;
    std::uint32_t generation = file_generation();
    std::map<std::string, std::uint32_t, std::less<>> ids;
  };
  // Never freed: the program's threads may run on while it exits.
  static auto* names = new Names;
  if (text.empty()) return 0;
  // A forked child may have inherited the lock in use.
  if (names->generation != file_generation()) names = new Names;
  const std::lock_guard lock(names->mutex);
  if (const auto known = names->ids.find(text); known != names->ids.end()) return known->second;
  return names->ids.size() < most ? names->ids.emplace(text, write_name(text)).first->second : 0;
}

void write_notice(wire::Notice notice, std::string_view text) {
  write_record(head_of(wire::Type::notice, notice, text.empty() ? 0 : write_name(text)));
}

}  // namespace syncscope::recorder
