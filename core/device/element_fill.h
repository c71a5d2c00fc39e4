#pragma once

// nvcc reads this file as C++17, so it includes only scalar.h from core.
#include <cstdint>

#include "core/model/scalar.h"

namespace syncscope {

enum class FillKind {
  random,    ///< Reals in [-1, 1), and any bits for an integer.
  constant,  ///< Each is `value`.
  index,     ///< Random whole numbers below `value`.
  ramp,      ///< 0, `value`, twice that and so on.
  range,     ///< Random values from `value` up to `end`, and short of it.
  sorted,    ///< The same in rising order, over `length` elements.
  huge,      ///< Reals so large that any result which reads one shows it.
};

/// What a buffer of a user's kernel holds. An element depends only on its index and the seed.
struct ElementFill {
  Scalar scalar = Scalar::f32;
  FillKind kind = FillKind::random;
  double value = 0;
  std::uint32_t seed = 0;
  double end = 0;
  std::uint64_t length = 1;
};

/// Where a fill goes: `copies` runs of `count` elements, each `stride` elements after the last.
struct FillExtent {
  std::uint64_t count = 0;
  std::uint64_t stride = 0;
  std::uint64_t copies = 1;
};

/// The elements of a buffer that differ from its fill.
struct Changes {
  std::uint64_t count = 0;
  std::uint64_t end = 0;   ///< The index after the last of them.
  std::uint64_t wild = 0;  ///< Those that are infinite or no number.
  std::uint64_t hash = 0;  ///< Of their indices and their bits.
  double weight = 0;       ///< The sum of the others' magnitudes, weighted by index.
};

}  // namespace syncscope
