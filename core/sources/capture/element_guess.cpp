#include "core/sources/capture/element_guess.h"

#include <cmath>

#include "core/model/element.h"

namespace syncscope {
namespace {

/// The values of a sample that are not zero, as one type reads them.
struct ReadAs {
  ReadAs(std::span<const std::byte> sample, Scalar scalar) {
    // An integer below 2^29 reads as a smaller float, and one above -2^23 as no number.
    constexpr double kLeastExponent = -62;
    constexpr double kMostExponent = 62;
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < sample.size() / size_of(scalar); ++i) {
      const double value = load_element(sample.data(), scalar, i).value;
      if (value == 0 || std::isinf(value)) continue;
      ++count;
      at_even_places += i % 2 == 0 ? 1 : 0;
      const double exponent = std::log2(std::abs(value));
      if (!(exponent > kLeastExponent && exponent < kMostExponent)) continue;
      ++plausible;
      sum += exponent;
      squares += exponent * exponent;
    }
    if (plausible > 0)
      spread = std::sqrt(std::max(squares / plausible - std::pow(sum / plausible, 2), 0.0));
  }

  bool fits() const { return count > 0 && plausible >= 0.99 * count; }

  double count = 0;
  double at_even_places = 0;
  double plausible = 0;
  double spread = 0;  ///< The standard deviation of their binary exponents.
};

}  // namespace

std::optional<Scalar> guess_real_type(std::span<const std::byte> sample) {
  const ReadAs bf16(sample, Scalar::bf16);
  const ReadAs f16(sample, Scalar::f16);
  const ReadAs f32(sample, Scalar::f32);
  // A pair of narrow values reads as a plausible float too, so they come first. The low half of a
  // float is noise or zeros, which sets it apart from its high half.
  const bool has_like_halves =
      f16.count >= 64 && std::abs(f16.at_even_places / f16.count - 0.5) < 0.2;
  if (has_like_halves && f16.fits() && f16.spread < 5) {
    // Either reads as the other with its exponents stretched or squeezed eightfold.
    if (bf16.fits() && bf16.spread < 5) return Scalar::bf16;
    if (f16.plausible == f16.count && f16.spread > 0.5) return Scalar::f16;
  }
  if (f32.fits() && (f32.at_even_places > 0 || f32.count < 8)) return Scalar::f32;
  return ReadAs(sample, Scalar::f64).fits() ? std::optional(Scalar::f64) : std::nullopt;
}

}  // namespace syncscope
