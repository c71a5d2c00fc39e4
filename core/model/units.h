#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <limits>

namespace syncscope {

using Duration = std::chrono::duration<double, std::micro>;

/// What a workload is swept over: elements, a matrix side, microseconds or bytes.
using Size = std::uint64_t;

inline constexpr Size kKi = 1024;
inline constexpr Size kMi = kKi * kKi;
inline constexpr Size kGi = kKi * kMi;

// Sizes come from users, so arithmetic on them stops at the top instead of wrapping round.
constexpr Size capped_product(Size a, Size b) {
  constexpr Size kTop = std::numeric_limits<Size>::max();
  return b != 0 && a > kTop / b ? kTop : a * b;
}

constexpr Size capped_sum(Size a, Size b) {
  constexpr Size kTop = std::numeric_limits<Size>::max();
  return a > kTop - b ? kTop : a + b;
}

struct Bytes {
  std::uint64_t count = 0;

  constexpr double value() const { return static_cast<double>(count); }
  constexpr bool operator==(const Bytes&) const = default;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the comparison.
  constexpr std::strong_ordering operator<=>(const Bytes&) const = default;
  constexpr Bytes operator+(Bytes other) const { return {capped_sum(count, other.count)}; }
  constexpr Bytes operator*(Size factor) const { return {capped_product(count, factor)}; }
};

/// How many of something (bytes, operations) go by in a second.
constexpr double per_second(double amount, Duration time) {
  return amount / std::chrono::duration<double>(time).count();
}

/// What a number on an axis or in a cell stands for. Times are in µs and rates per second.
enum class Quantity { plain, count, bytes, time, bandwidth, flop_rate, ratio, share };

}  // namespace syncscope
