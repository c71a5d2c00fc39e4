#pragma once

#include <array>

#include "core/device/device.h"
#include "core/device/element_fill.h"

namespace syncscope {

using Extents = std::array<unsigned, 3>;

constexpr Size product_of(const Extents& extents) {
  return capped_product(Size{extents[0]} * extents[1], extents[2]);
}

struct LaunchShape {
  Extents grid{1, 1, 1};
  Extents block{1, 1, 1};
  Bytes shared;  ///< Dynamic shared memory.
};

/// A user's kernel on a device.
class LoadedKernel : public Resource {
 public:
  /// The largest block that its registers and its launch bounds allow.
  virtual Size most_threads() const = 0;
  /// Call it before launching in a shape. Gives the share of a multiprocessor's threads that such
  /// blocks can fill.
  virtual double configure(const LaunchShape& shape) = 0;
  /// `arguments` points at the value of each parameter.
  virtual void launch(Stream& stream, const LaunchShape& shape, void** arguments) = 0;
  virtual void fill(Stream& stream, void* memory, const ElementFill& fill,
                    const FillExtent& extent) = 0;
};

}  // namespace syncscope
