#pragma once

#include <string_view>
#include <utility>

#include "core/trace/trace_format.h"

/// Calls and work make up nearly all of a trace. Each is written as a byte for its type, one for
/// its size, and its fields as LEB128 numbers, less any zeros at the end. Fields that grow are
/// differences from the chunk's previous record. The arithmetic wraps around.
namespace syncscope::wire {

inline constexpr std::size_t kPackedHead = 2;
inline constexpr std::size_t kLargestPacked = 96;

constexpr bool is_packed(Type type) { return type == Type::call || type == Type::work; }

/// Both ends keep one for each chunk.
class Packer {
 public:
  /// These give the size of the record.
  std::size_t pack(const Call& call, char* out) {
    const std::uint64_t flags =
        (call.loads_code ? 1U : 0U) | (call.is_annotated ? 2U : 0U) | (call.is_repeat ? 4U : 0U);
    return write(Type::call,
                 {static_cast<std::uint64_t>(call.kind) << 3 | flags, call.name,
                  step(call_start_, call.start), static_cast<std::uint64_t>(call.end - call.start),
                  step(call_correlation_, call.correlation), call.site, call.origin, call.error},
                 out);
  }

  std::size_t pack(const Work& work, char* out) {
    return write(Type::work,
                 {work.config, step(work_start_, work.start),
                  static_cast<std::uint64_t>(work.end) - work_start_,
                  step(work_correlation_, work.correlation), step(node_, work.node), work.bytes},
                 out);
  }

  Call unpack_call(std::string_view record) {
    const Fields field = read(record);
    const std::uint64_t start = follow(call_start_, field[2]);
    return {.kind = static_cast<CallKind>(field[0] >> 3),
            .name = static_cast<std::uint32_t>(field[1]),
            .start = static_cast<std::int64_t>(start),
            .end = static_cast<std::int64_t>(start + field[3]),
            .correlation = static_cast<std::uint32_t>(follow(call_correlation_, field[4])),
            .site = static_cast<std::uint32_t>(field[5]),
            .origin = static_cast<std::uint32_t>(field[6]),
            .error = static_cast<std::uint32_t>(field[7]),
            .loads_code = (field[0] & 1) != 0,
            .is_annotated = (field[0] & 2) != 0,
            .is_repeat = (field[0] & 4) != 0};
  }

  Work unpack_work(std::string_view record) {
    const Fields field = read(record);
    const std::uint64_t start = follow(work_start_, field[1]);
    return {.config = static_cast<std::uint32_t>(field[0]),
            .start = static_cast<std::int64_t>(start),
            .end = static_cast<std::int64_t>(start + field[2]),
            .correlation = static_cast<std::uint32_t>(follow(work_correlation_, field[3])),
            .node = follow(node_, field[4]),
            .bytes = field[5]};
  }

 private:
  using Fields = std::array<std::uint64_t, 8>;

  /// The sign goes into the lowest bit, so that a small step back is short too.
  static std::uint64_t step(std::uint64_t& previous, auto value) {
    const auto now = static_cast<std::uint64_t>(value);
    const std::uint64_t difference = now - std::exchange(previous, now);
    return difference << 1 ^ (0 - (difference >> 63));
  }

  static std::uint64_t follow(std::uint64_t& previous, std::uint64_t field) {
    return previous += field >> 1 ^ (0 - (field & 1));
  }

  static std::size_t write(Type type, const Fields& fields, char* out) {
    std::size_t at = kPackedHead;
    std::size_t size = at;
    for (const std::uint64_t field : fields) {
      std::uint64_t rest = field;
      for (; rest >= 0x80; rest >>= 7) out[at++] = static_cast<char>(rest | 0x80);
      out[at++] = static_cast<char>(rest);
      if (field != 0) size = at;
    }
    out[0] = static_cast<char>(type);
    out[1] = static_cast<char>(size);
    return size;
  }

  static Fields read(std::string_view record) {
    Fields fields{};
    std::size_t index = 0;
    unsigned shift = 0;
    for (std::size_t at = kPackedHead; at < record.size() && index < fields.size(); ++at) {
      const auto byte = static_cast<std::uint8_t>(record[at]);
      fields[index] |= std::uint64_t{byte & 0x7FU} << shift % 64;
      shift = byte < 0x80 ? 0 : shift + 7;
      index += byte < 0x80 ? 1 : 0;
    }
    return fields;
  }

  std::uint64_t call_start_ = 0;
  std::uint64_t call_correlation_ = 0;
  std::uint64_t work_start_ = 0;
  std::uint64_t work_correlation_ = 0;
  std::uint64_t node_ = 0;
};

}  // namespace syncscope::wire
