#include "core/sources/cuda_file/output_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

constexpr Size kComparedAtOnce = kMi;

/// A sum that cancels to almost nothing still carries the rounding of its terms.
double typical_magnitude(const std::vector<std::byte>& values, Scalar scalar) {
  double sum = 0;
  double count = 0;
  for (Size at = 0; at < values.size(); at += size_of(scalar)) {
    const double value = read_scalar(&values[at], scalar);
    if (!std::isfinite(value)) continue;
    sum += std::abs(value);
    ++count;
  }
  return count > 0 ? sum / count : 0;
}

double relative_difference(double actual, double expected, double typical) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return 0;
  if (!std::isfinite(actual) || !std::isfinite(expected)) return INFINITY;
  return std::abs(actual - expected) / std::max(std::abs(expected), typical);
}

}  // namespace

double usual_tolerance(Scalar scalar) {
  if (scalar == Scalar::f64) return 1e-9;
  if (scalar == Scalar::f32) return 1e-4;
  if (scalar == Scalar::f16) return 1e-2;
  return scalar == Scalar::bf16 ? 4e-2 : 0;
}

double OutputComparison::compare(const GuardedBuffer& actual, const GuardedBuffer& expected,
                                 Stream& stream) const {
  const Scalar scalar = actual.argument().fill.value_or(ElementFill{}).scalar;
  const Size width = size_of(scalar);
  const Size count = std::min(actual.argument().count, expected.argument().count);
  const double allowed = tolerance.value_or(usual_tolerance(scalar));
  double largest = 0;
  Size wrong = 0;
  std::string example;
  std::vector<std::byte> ours;
  std::vector<std::byte> theirs;
  for (Size first = 0; first < count; first += kComparedAtOnce) {
    throw_if_stopped(stop);
    ours.resize(std::min(kComparedAtOnce, count - first) * width);
    theirs.resize(ours.size());
    stream.copy(ours.data(), actual.data() + first * width, {ours.size()});
    stream.copy(theirs.data(), expected.data() + first * width, {theirs.size()});
    stream.synchronize();
    if (std::memcmp(ours.data(), theirs.data(), ours.size()) == 0) continue;
    const double typical = typical_magnitude(theirs, scalar);
    for (Size at = 0; at < ours.size(); at += width) {
      if (std::memcmp(&ours[at], &theirs[at], width) == 0) continue;
      const double value = read_scalar(&ours[at], scalar);
      const double right = read_scalar(&theirs[at], scalar);
      const double difference =
          is_real(scalar) ? relative_difference(value, right, typical) : INFINITY;
      largest = std::max(largest, difference);
      if (difference <= allowed || wrong++ > 0) continue;
      example = fmt::format("at index {} it has {:.9g} for {:.9g}",
                            (first + at / width) / actual.argument().lanes, value, right);
    }
  }
  if (wrong == 0) return largest;
  throw PointError(Status::wrong_result,
                   fmt::format("{} differs from that of {} in {} of {} values; {}",
                               actual.argument().key, reference, wrong, count, example));
}

}  // namespace syncscope
