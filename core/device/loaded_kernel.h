#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "core/device/device.h"
#include "core/device/element_fill.h"
#include "core/model/errors.h"

namespace syncscope {

constexpr Size product_of(const Extents& extents) {
  return capped_product(Size{extents[0]} * extents[1], extents[2]);
}

/// "128 × 8", without the last axes where they are 1.
inline std::string format_extents(const Extents& extents, std::string_view separator = " × ") {
  const std::size_t axes = extents[2] > 1 ? 3 : 1 + static_cast<std::size_t>(extents[1] > 1);
  return fmt::format("{}", fmt::join(std::span(extents).first(axes), separator));
}

/// How a host function's work is kept between a timer's two timestamps.
enum class Route {
  given_stream,    ///< All of it goes to the stream that the function is passed.
  default_stream,  ///< Launches that name no stream go to the stream that it is called with.
  all_streams,     ///< The whole context waits for that stream, and then the stream for it.
};

struct LaunchShape {
  Extents grid{1, 1, 1};
  Extents block{1, 1, 1};
  Bytes shared;  ///< Dynamic shared memory.
  Extents cluster{1, 1, 1};
  bool is_cooperative = false;
  int carveout = -1;  ///< The share of L1 to use as shared memory, in percent; -1 leaves it open.
  Route route = Route::all_streams;  ///< A host function reads only this.
};

/// C = alpha · A · B + beta · C
struct MatrixProduct {
  Scalar scalar = Scalar::f32;
  std::array<Size, 3> sides{};    ///< M, N and K.
  std::array<Size, 3> pitches{};  ///< Of A, B and C.
  std::array<std::byte*, 3> matrices{};
  double alpha = 1;
  double beta = 0;
  std::array<bool, 3> is_column_major{};
};

/// A host function touched memory that it cannot.
struct HostFault : PointError {
  explicit HostFault(const std::byte* where)
      : PointError(Status::failed,
                   fmt::format("it crashed on the host, at the address {}", fmt::ptr(where)) +
                       "; if it needs something set up first, name that function with --setup",
                   Reach::device),
        address(where) {}

  const std::byte* address;
};

/// A library of host functions has this symbol if one of its kernels launches work.
inline constexpr const char* kDeviceLaunchSymbol = "syncscope_call_launches_on_device";
inline constexpr const char* kLaunchesOnDevice =
    "its file launches work from the device, which CUPTI does not record";

/// A user's kernel or host function, ready to run on a device.
class LoadedKernel : public Resource {
 public:
  virtual bool is_host_code() const { return false; }
  /// Whether any kernel of its file launches a graph or another kernel.
  virtual bool launches_on_device() const { return false; }
  /// The largest block that its registers and its launch bounds allow.
  virtual Size most_threads() const { return 1; }
  /// Call it before launching in a shape. Gives the share of an SM's threads that such
  /// blocks can fill.
  virtual double configure(const LaunchShape& /*shape*/) { return 0; }
  /// How many blocks of a configured shape the device holds at once.
  virtual Size resident_blocks(const LaunchShape& /*shape*/) const { return 1; }
  /// Where a variable of its module lies.
  virtual std::byte* address_of(const std::string& /*symbol*/) { return nullptr; }

  /// `arguments` points at the value of each parameter.
  virtual void launch(Stream& stream, const LaunchShape& shape, void** arguments) = 0;
  virtual void fill(Stream& stream, void* memory, const ElementFill& fill,
                    const FillExtent& extent) = 0;
  /// Waits for the stream, and compares the first `count` elements with a fill.
  virtual Changes changes_in(Stream& stream, const void* memory, const ElementFill& fill,
                             Size count) = 0;
};

}  // namespace syncscope
