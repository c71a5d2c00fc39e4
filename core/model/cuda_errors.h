#pragma once

#include <cstdint>

namespace syncscope {

// The runtime and the driver number their errors alike.

/// A kernel's own doing, such as an illegal address. The call that reports it is innocent.
constexpr bool is_kernel_fault(std::int64_t error) {
  return error == 700 || error == 702 || error == 710 || (error >= 714 && error <= 719) ||
         error == 721;
}

/// After these every call fails, and only a new process recovers.
constexpr bool is_sticky(std::int64_t error) {
  constexpr int kUncorrectableEcc = 214;
  constexpr int kContained = 226;
  constexpr int kMpsClientTerminated = 810;
  constexpr int kExternalDevice = 911;
  constexpr int kUnknown = 999;
  return is_kernel_fault(error) || error == kUncorrectableEcc || error == kContained ||
         error == kMpsClientTerminated || error == kExternalDevice || error == kUnknown;
}

}  // namespace syncscope
