#pragma once

#include <chrono>

#include "core/model/units.h"

namespace syncscope {

/// The monotonic clock, counted from its first reading so that a double keeps its nanoseconds.
inline Duration host_now() {
  static const auto origin = std::chrono::steady_clock::now();
  return std::chrono::steady_clock::now() - origin;
}

}  // namespace syncscope
