#pragma once

#include <cstddef>
#include <string>

#include "core/model/scalar.h"
#include "core/model/units.h"

namespace syncscope {

/// The length of the stretch whose values count as neighbours.
inline constexpr Size kComparedAtOnce = kMi;

/// The difference that rounding in another order explains, as a share of a value.
double usual_tolerance(Scalar scalar);

/// An output against the right one, a stretch at a time. A real's difference counts against its
/// own size or that of its neighbours, whichever is larger, and integers must be equal.
struct ValueComparison {
  Scalar ours = Scalar::f32;
  Scalar theirs = Scalar::f32;
  double allowed = 0;
  Size lanes = 1;  ///< The values in an element.

  Size compared = 0;
  Size wrong = 0;
  double largest = 0;
  std::string example;

  void add(const std::byte* actual, const std::byte* expected, Size count);
  /// Gives the largest difference, or throws `wrong-result`.
  double conclude(const std::string& output, const std::string& reference) const;
};

}  // namespace syncscope
