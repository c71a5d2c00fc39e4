#pragma once

#include <cstring>
#include <istream>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/trace/packed_records.h"
#include "core/trace/trace.h"

// The chunks and the records of a process's file. All of this throws InputError if it is damaged.
namespace syncscope::trace {

[[noreturn]] void reject_trace(std::string_view problem);

inline void require_of_trace(bool holds, const char* problem) {
  if (!holds) reject_trace(problem);
}

template <class Struct>
Struct leading(std::string_view bytes) {
  require_of_trace(bytes.size() >= sizeof(Struct), "a record is cut short");
  Struct value;
  std::memcpy(&value, bytes.data(), sizeof(value));
  return value;
}

template <class Kind>
Kind kind_up_to(auto kind, Kind last) {
  require_of_trace(static_cast<Kind>(kind) <= last, "a record has an unknown kind");
  return static_cast<Kind>(kind);
}

/// Bounded, so that sums and differences of a few times cannot overflow.
inline Time checked_time(std::int64_t nanoseconds) {
  require_of_trace(nanoseconds >= 0 && nanoseconds < std::int64_t{1} << 59,
                   "a time is out of range");
  return Time{nanoseconds};
}

/// As the file was when it was last looked at, though its process may still be writing.
class TraceChunks {
 public:
  explicit TraceChunks(std::unique_ptr<std::istream> file);

  /// Chunks keep their indices.
  void look_again();
  const std::vector<wire::ChunkHead>& heads() const { return heads_; }

  /// Calls `visit` with the type and the bytes of each record of a chunk, from byte `done` of its
  /// records until the chunk has `used` so many. It moves `done` on.
  template <class Visit>
  void visit_records(std::size_t chunk, std::size_t& done, std::size_t used, Visit visit) {
    if (used <= done + sizeof(wire::ChunkHead)) return;
    const std::size_t from = std::exchange(done, used - sizeof(wire::ChunkHead));
    for (std::string_view bytes = read(chunk, from, done); !bytes.empty();) {
      const auto type = static_cast<wire::Type>(bytes[0]);
      const bool is_packed = wire::is_packed(type) && bytes.size() >= wire::kPackedHead;
      const std::size_t size =
          is_packed ? static_cast<std::uint8_t>(bytes[1]) : leading<wire::Head>(bytes).size;
      require_of_trace(
          size >= (is_packed ? wire::kPackedHead : sizeof(wire::Head)) && size <= bytes.size(),
          "a record has a wrong size");
      visit(type, std::string_view(bytes.data(), size));
      bytes.remove_prefix(size);
    }
  }

 private:
  std::string_view read(std::size_t chunk, std::size_t from, std::size_t to);

  std::unique_ptr<std::istream> file_;
  std::vector<wire::ChunkHead> heads_;
  std::vector<std::streamoff> offsets_;
  std::unordered_map<std::streamoff, std::size_t> by_offset_;
  std::string buffer_;
};

}  // namespace syncscope::trace
