#pragma once

#include <cstring>
#include <ctime>
#include <string_view>

#include "core/trace/packed_records.h"

/// The preloaded library. It can be entered from a signal handler or from inside malloc, so the
/// path of a clock read takes no memory from the heap and waits for no lock of its own.
namespace syncscope::recorder {

struct SiteCache;

struct ThreadState {
  wire::ChunkHead* chunk;
  wire::Packer packer;
  SiteCache* sites;
  std::uint32_t id;
  std::uint32_t depth;          ///< Of CUDA calls, which nest.
  std::uint64_t calls;          ///< How many were recorded.
  std::uint64_t calls_at_read;  ///< The same, at the latest read.
  std::uint64_t prints;
  std::uint32_t idle_site;  ///< Of the latest read, if no call lay between it and the one before.
  std::int64_t open_read;   ///< The time of the latest read while a hint can apply, or 0.
  wire::Clock open_clock;
  std::int64_t muted_read;  ///< When the interpreter last read the wall clock for itself, or 0.
  std::int64_t muted_value;
  std::uint32_t idle_dates;  ///< Since its latest CUDA call.
  bool is_in_cprofile;       ///< cProfile is on.
  bool has_read;
  bool is_busy;
};

ThreadState& this_thread();

/// Keeps the library from recording itself, and keeps errno as the program left it.
class Entry {
 public:
  Entry();
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
  ~Entry();

  /// False when this thread is in the library already, or there is nowhere to record.
  explicit operator bool() const { return entered_; }

 private:
  bool entered_;
  int errno_ = 0;
};

/// Reads the environment. Until then, nothing is recorded.
void start_writer();
/// From now on, nothing is recorded.
void close_writer();
/// Tells the audit how far this process's trace has come.
void announce(wire::Milestone milestone);

/// What the environment asks for.
struct Request {
  bool is_profile = false;
  bool finds_races = false;
  std::int64_t from = 0;
  std::int64_t until = INT64_MAX;

  bool covers(std::int64_t time) const { return time >= from && time < until; }
};
const Request& request();

/// Otherwise the driver has loaded it, and it stands in for no function of the C library.
bool is_preloaded();

/// Whether this process has a trace yet.
bool has_records();

/// Changes in a forked child, whose file knows none of its parent's names and sites.
std::uint32_t file_generation();

/// The C library's own clock_gettime.
int real_clock(int clock, timespec* time);
std::int64_t now();

std::uint32_t new_id();

/// Adds a record to the thread's chunk, or drops it once any thread has found the file full. Needs
/// an Entry.
void write_record(wire::Head head, const void* tail = nullptr, std::size_t size = 0);

void write_packed(const wire::Call& call);
void write_packed(const wire::Work& work);

template <class Record>
void write_whole(const Record& record) {
  write_record(record.head, reinterpret_cast<const char*>(&record) + sizeof(wire::Head),
               sizeof(Record) - sizeof(wire::Head));
}

template <class Kind>
wire::Head head_of(wire::Type type, Kind kind, std::uint32_t id = 0) {
  return {.type = type, .kind = static_cast<std::uint8_t>(kind), .id = id};
}

std::uint32_t write_name(std::string_view text);
/// Writes each text once, and takes a lock to know that. Zero for an empty text, and for a new one
/// if there are already `most`.
std::uint32_t shared_name(std::string_view text, std::size_t most = 1 << 18);
void write_notice(wire::Notice notice, std::string_view text = {});

}  // namespace syncscope::recorder
