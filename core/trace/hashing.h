#pragma once

#include <cstdint>
#include <initializer_list>

namespace syncscope::trace {

/// Stands for these values as a key. It is inline for the recorder, which links none of the core.
constexpr std::uint64_t mixed(std::initializer_list<std::uint64_t> values) {
  std::uint64_t hash = 1;
  for (const std::uint64_t value : values) {
    hash = (hash ^ value) * 0x9E37'79B9'7F4A'7C15;
    hash ^= hash >> 29;
  }
  return hash;
}

}  // namespace syncscope::trace
