#pragma once

// nvcc reads this file as C++17, so it includes nothing else from core.
#include <cstdint>

namespace syncscope {

enum class Scalar { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

constexpr bool is_real(Scalar scalar) { return scalar >= Scalar::f16; }

constexpr std::uint64_t size_of(Scalar scalar) {
  if (scalar <= Scalar::u8) return 1;
  if (scalar <= Scalar::u16 || scalar == Scalar::f16 || scalar == Scalar::bf16) return 2;
  return scalar <= Scalar::u32 || scalar == Scalar::f32 ? 4 : 8;
}

enum class FillKind {
  random,    ///< Reals in [-1, 1), and any bits for an integer.
  constant,  ///< Each is `value`.
  index,     ///< Random whole numbers below `value`.
  ramp,      ///< 0, 1, 2 and so on.
};

/// What a buffer of a user's kernel holds. An element depends only on its index and the seed.
struct ElementFill {
  Scalar scalar = Scalar::f32;
  FillKind kind = FillKind::random;
  double value = 0;
  std::uint32_t seed = 0;
};

/// Where a fill goes: `copies` runs of `count` elements, each `stride` elements after the last.
struct FillExtent {
  std::uint64_t count = 0;
  std::uint64_t stride = 0;
  std::uint64_t copies = 1;
};

}  // namespace syncscope
