#include "core/sources/cuda_file/output_comparison.h"

#include <algorithm>

#include "core/model/errors.h"
#include "core/sources/value_comparison.h"

namespace syncscope {

double OutputComparison::compare(const GuardedBuffer& actual, const GuardedBuffer& expected,
                                 Stream& stream) const {
  const Scalar scalar = actual.argument().fill.value_or(ElementFill{}).scalar;
  const Size width = size_of(scalar);
  const Size count = std::min(actual.argument().count, expected.argument().count);
  ValueComparison values{.ours = scalar,
                         .theirs = scalar,
                         .allowed = tolerance.value_or(usual_tolerance(scalar)),
                         .lanes = actual.argument().lanes};
  std::vector<std::byte> ours;
  std::vector<std::byte> theirs;
  for (Size first = 0; first < count; first += kComparedAtOnce) {
    throw_if_stopped(stop);
    ours.resize(std::min(kComparedAtOnce, count - first) * width);
    theirs.resize(ours.size());
    stream.copy(ours.data(), actual.data() + first * width, {ours.size()});
    stream.copy(theirs.data(), expected.data() + first * width, {theirs.size()});
    stream.synchronize();
    values.add(ours.data(), theirs.data(), ours.size() / width);
  }
  return values.conclude(actual.argument().key, reference);
}

}  // namespace syncscope
