#pragma once

// A counter-based generator: any word of any input is a function of its index alone. The device
// fills the array, and the host recomputes only the elements that it checks.
#include <cstdint>
#include <cstring>

#include "core/model/element.h"

namespace syncscope {

/// NaN as a float and as a half, so an element that nothing wrote fails any check.
inline constexpr std::uint32_t kPoison = 0xFFFFFFFF;
/// A prime, so that the repeats of a periodic fill line up with no tile.
inline constexpr std::uint64_t kFillPeriod = 65521;
inline constexpr std::uint64_t kWordsPerChaseSlot = 32;

enum class Pattern {
  poison,
  zeros,
  ones,
  bits,
  floats,             ///< Uniform in [-1, 1).
  periodic_floats,    ///< Repeats, so the host can sum any length of it quickly.
  transposed_floats,  ///< The transpose of `floats` with the same seed and `shape` rows.
  halves,             ///< Two in a word.
  chase,              ///< Each slot holds the number of the slot `shape` further on.
};

struct Fill {
  Pattern pattern = Pattern::poison;
  std::uint32_t seed = 0;
  std::uint64_t shape = 0;
  std::uint64_t words = 0;   ///< In one copy of the array. Poison follows, as a guard,
  std::uint64_t stride = 1;  ///< up to the next copy, which starts this many words on.
};

SYNCSCOPE_ANYWHERE std::uint32_t random_bits(std::uint32_t seed, std::uint64_t index) {
  // The output function of SplitMix64.
  std::uint64_t x = (index + (static_cast<std::uint64_t>(seed) << 48)) * 0x9E3779B97F4A7C15ULL;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL;
  return static_cast<std::uint32_t>((x ^ (x >> 31)) >> 32);
}

SYNCSCOPE_ANYWHERE std::uint32_t random_float_bits(std::uint32_t seed, std::uint64_t index) {
  const float value = static_cast<float>(random_bits(seed, index) >> 8) * 0x1p-23F - 1.0F;
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

SYNCSCOPE_ANYWHERE std::uint64_t chase_slots(std::uint64_t words) {
  return words < kWordsPerChaseSlot ? 1 : words / kWordsPerChaseSlot;
}

SYNCSCOPE_ANYWHERE std::uint32_t fill_word(const Fill& fill, std::uint64_t index) {
  if (index >= fill.stride) index %= fill.stride;
  if (index >= fill.words) return kPoison;
  switch (fill.pattern) {
    case Pattern::poison:
      break;
    case Pattern::zeros:
      return 0;
    case Pattern::ones:
      return 0x3F800000;
    case Pattern::bits:
      return random_bits(fill.seed, index);
    case Pattern::floats:
      return random_float_bits(fill.seed, index);
    case Pattern::periodic_floats:
      return random_float_bits(fill.seed, index % kFillPeriod);
    case Pattern::transposed_floats:
      return random_float_bits(fill.seed,
                               index % fill.shape * (fill.words / fill.shape) + index / fill.shape);
    case Pattern::halves:
      // Random signs and fractions, with exponents that put the magnitudes in [1/8, 2).
      return (random_bits(fill.seed, index) & 0x8FFF8FFF) | 0x30003000;
    case Pattern::chase:
      return static_cast<std::uint32_t>((index / kWordsPerChaseSlot + fill.shape) %
                                        chase_slots(fill.words));
  }
  return kPoison;
}

}  // namespace syncscope
