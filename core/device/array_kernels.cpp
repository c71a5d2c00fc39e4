#include "core/device/array_kernels.h"

#include <algorithm>
#include <cstring>

namespace syncscope {

ArrayStats ArrayKernels::survey(const ArrayView& array) {
  ArrayStats stats;
  for (Size i = 0; i < array.count; ++i) stats.add(load_element(array.data, array.scalar, i), i);
  return stats;
}

Difference ArrayKernels::compare(const ArrayView& actual, const ArrayView& expected,
                                 const ComparisonRule& rule) {
  const Size count = std::min(actual.count, expected.count);
  Difference difference;
  for (Size first = 0; first < count; first += kStretch) {
    const Size end = std::min(first + kStretch, count);
    Magnitudes neighbours;
    for (Size i = neighbours_start(first, count); i < end; ++i)
      neighbours.add(load_element(expected.data, expected.scalar, i).value);
    const double typical = neighbours.typical();
    for (Size i = first; i < end; ++i) difference.add(actual, expected, i, typical, rule);
  }
  return difference;
}

void ArrayKernels::transform(const ArrayView& from, const ArrayView& to, const Transform& how) {
  for (Size i = 0; i < std::min(from.count, to.count); ++i) how.apply(from, to, i);
}

void ArrayKernels::poison(const ArrayView& array) {
  if (array.count > 0) std::memset(array.data, kPoisonByte, array.count * size_of(array.scalar));
}

std::unique_ptr<ArrayKernels> Device::make_array_kernels(Stream& /*stream*/) {
  return std::make_unique<ArrayKernels>();
}

}  // namespace syncscope
