#pragma once

#include "core/device/array_math.h"
#include "core/device/device.h"

namespace syncscope {

/// Works on arrays where they lie, and waits for that. This base class is for the host's memory.
/// Two arrays are taken as far as the shorter goes.
class ArrayKernels : public Resource {
 public:
  virtual ArrayStats survey(const ArrayView& array);
  virtual Difference compare(const ArrayView& actual, const ArrayView& expected,
                             const ComparisonRule& rule);
  virtual void transform(const ArrayView& from, const ArrayView& to, const Transform& how);
  virtual void poison(const ArrayView& array);
};

}  // namespace syncscope
