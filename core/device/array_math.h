#pragma once

// What is computed for each element when arrays are surveyed, compared or varied. The host and the
// GPU share it, and nvcc reads this file as C++17.
#include <cmath>
#include <cstdint>

#include "core/model/element.h"

namespace syncscope {

struct ArrayView {
  Scalar scalar = Scalar::f32;
  void* data = nullptr;
  std::uint64_t count = 0;
};

SYNCSCOPE_ANYWHERE std::uint64_t mixed_bits(std::uint64_t x) {
  x = (x ^ (x >> 31U)) * 0x9E3779B97F4A7C15ULL;
  x = (x ^ (x >> 29U)) * 0xBF58476D1CE4E5B9ULL;
  return x ^ (x >> 32U);
}

SYNCSCOPE_ANYWHERE bool is_finite(double value) { return value - value == 0; }

struct ArrayStats {
  std::uint64_t hash = 0;            ///< Of the values and their places.
  std::uint64_t unordered_hash = 0;  ///< The same for a transposed copy.
  std::uint64_t finite = 0;
  std::uint64_t fractions = 0;  ///< The finite values that are not whole.
  double low = HUGE_VAL;        ///< Of the finite values.
  double high = -HUGE_VAL;

  SYNCSCOPE_ANYWHERE void add(ElementValue element, std::uint64_t index) {
    const std::uint64_t mixed = mixed_bits(element.bits + 1);
    hash += mixed_bits(mixed + index);
    unordered_hash += mixed;
    if (!is_finite(element.value)) return;
    ++finite;
    fractions += element.value != floor(element.value) ? 1 : 0;
    low = element.value < low ? element.value : low;
    high = element.value > high ? element.value : high;
  }

  SYNCSCOPE_ANYWHERE void merge(const ArrayStats& other) {
    hash += other.hash;
    unordered_hash += other.unordered_hash;
    finite += other.finite;
    fractions += other.fractions;
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }

  SYNCSCOPE_ANYWHERE bool is_constant() const { return low >= high; }
};

/// The length of the stretch whose values count as neighbours.
inline constexpr std::uint64_t kStretch = 1U << 16U;

/// How large a stretch's values are. A sum that cancels to almost nothing still carries the
/// rounding of its terms, so its error counts against this.
struct Magnitudes {
  double largest = 0;
  double at_largest = 0;  ///< How many are that large.
  double rest = 0;        ///< The sum of the others.
  double count = 0;

  SYNCSCOPE_ANYWHERE void add(double value) {
    if (is_finite(value)) merge({fabs(value), 1, 0, 1});
  }

  SYNCSCOPE_ANYWHERE void merge(const Magnitudes& other) {
    if (other.largest > largest) {
      rest += largest * at_largest;
      largest = other.largest;
      at_largest = 0;
    }
    if (other.largest == largest) {
      at_largest += other.at_largest;
    } else {
      rest += other.largest * other.at_largest;
    }
    rest += other.rest;
    count += other.count;
  }

  SYNCSCOPE_ANYWHERE double typical() const {
    const double others = rest > 0 ? rest / (count - at_largest) : 0;
    // A mask such as -1e9 would hide every error.
    if (others > 0 && at_largest > 1 && largest > 1e3 * others && largest >= 1e3) return others;
    return count > 0 ? (rest + largest * at_largest) / count : 0;
  }
};

struct ComparisonRule {
  double allowed = 0;
  double least_scale = 0;       ///< Errors count against at least this.
  bool skips_overflow = false;  ///< Where the right value is not finite, any will do.
};

/// An error is a share of the right value, or of its neighbours' size if that is larger. Between
/// two integers it is infinite.
struct Difference {
  std::uint64_t count = 0;
  std::uint64_t wrong = 0;
  std::uint64_t first_wrong = ~std::uint64_t{0};
  double largest = 0;
  // Sums over the finite values, for comparing distributions.
  double errors = 0;
  double gaps = 0;
  double values = 0;
  double magnitudes = 0;
  double zeros = 0;

  SYNCSCOPE_ANYWHERE void add(const ArrayView& actual, const ArrayView& expected,
                              std::uint64_t index, double typical, const ComparisonRule& rule) {
    const ElementValue ours = load_element(actual.data, actual.scalar, index);
    const ElementValue right = load_element(expected.data, expected.scalar, index);
    const bool is_right_finite = is_finite(right.value);
    if (rule.skips_overflow && !is_right_finite) return;
    ++count;
    const bool are_integers = actual.scalar < Scalar::f16 && expected.scalar < Scalar::f16;
    double error = HUGE_VAL;
    if (is_right_finite && is_finite(ours.value)) {
      const double gap = fabs(ours.value - right.value);
      gaps += gap;
      values += ours.value;
      magnitudes += fabs(ours.value);
      zeros += ours.value == 0 ? 1 : 0;
      if (are_integers ? ours.bits == right.bits : gap == 0) return;
      const double scale = fmax(fabs(right.value), fmax(typical, rule.least_scale));
      if (!are_integers && scale > 0) error = gap / scale;
    } else if (ours.value == right.value || (std::isnan(ours.value) && std::isnan(right.value))) {
      return;
    }
    errors += fmin(error, 1.0);
    largest = fmax(largest, error);
    if (error <= rule.allowed) return;
    ++wrong;
    first_wrong = index < first_wrong ? index : first_wrong;
  }

  SYNCSCOPE_ANYWHERE void merge(const Difference& other) {
    count += other.count;
    wrong += other.wrong;
    first_wrong = other.first_wrong < first_wrong ? other.first_wrong : first_wrong;
    largest = fmax(largest, other.largest);
    errors += other.errors;
    gaps += other.gaps;
    values += other.values;
    magnitudes += other.magnitudes;
    zeros += other.zeros;
  }
};

/// Where the neighbours of the stretch that starts at `first` start. The last may be very short.
SYNCSCOPE_ANYWHERE std::uint64_t neighbours_start(std::uint64_t first, std::uint64_t count) {
  if (first + kStretch <= count) return first;
  return count > kStretch ? count - kStretch : 0;
}

/// New values from old ones. As it is by default, it only converts them.
struct Transform {
  double factor = 1;
  /// If set, each value also shrinks by a factor of its own, of up to 2. That keeps signs, zeros
  /// and bounds, and equal values stay equal. An array of integers shrinks by one factor, so it
  /// stays sorted, and its negative values stay as they are.
  std::uint32_t jitter = 0;
  bool is_by_index = false;  ///< The jitter parts equal values too, and takes a zero for a one.
  /// Each value moves to a little above the TF32 number below it, and they keep their order. So
  /// rounding them to TF32 or a narrower type errs in one direction, and does not average out.
  bool is_above_tf32 = false;

  SYNCSCOPE_ANYWHERE void apply(const ArrayView& from, const ArrayView& to,
                                std::uint64_t index) const {
    ElementValue element = load_element(from.data, from.scalar, index);
    const bool is_integer = from.scalar < Scalar::f16;
    double scale = factor;
    if (jitter != 0 && !(is_integer && element.value < 0)) {
      const std::uint64_t key = is_integer ? 0 : is_by_index ? index : element.bits;
      scale *= 0.5 + static_cast<double>(mixed_bits(mixed_bits(jitter) + key) >> 40U) * 0x1p-25;
      if (is_by_index && !is_integer && element.value == 0) element.value = 1;
    }
    element.value *= scale;
    if (is_above_tf32 && element.value != 0 && is_finite(element.value)) {
      int exponent = 0;
      const double steps = ldexp(frexp(element.value, &exponent), 11);
      const double whole = trunc(steps);
      // One that TF32 holds exactly may be a bound, such as 1.
      if (steps != whole)
        element.value = ldexp(whole + (steps - whole + copysign(1.0, steps)) / 4, exponent - 11);
    }
    if (is_integer && scale != 1)
      element.bits = static_cast<std::uint64_t>(
          static_cast<std::int64_t>(fmax(fmin(element.value, 9e18), -9e18)));
    store_element(to.data, to.scalar, index, element);
  }
};

/// As any floating-point type it is huge. It is not NaN, since a right kernel may multiply the old
/// output by a beta of zero.
inline constexpr int kPoisonByte = 0x7B;

}  // namespace syncscope
