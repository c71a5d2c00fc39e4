#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace syncscope {

// IEEE half precision on the host, where C++20 has no type for it and CUDA may be absent.

inline float from_half(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 0x1F;
  const int fraction = bits & 0x3FF;
  if (exponent == 0x1F) return std::numeric_limits<float>::quiet_NaN();
  const float magnitude = std::ldexp(static_cast<float>(exponent == 0 ? fraction : fraction + 1024),
                                     std::max(exponent, 1) - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// For finite values within the range of a half.
inline std::uint16_t to_half(float value) {
  const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  // A significand that rounds up to 2048 carries into the exponent.
  const auto significand = static_cast<int>(std::lrint(std::ldexp(std::abs(value), 10 - exponent)));
  return static_cast<std::uint16_t>((value < 0 ? 0x8000 : 0) + ((exponent + 14) << 10) +
                                    significand);
}

}  // namespace syncscope
