#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/cuda/launch.h"

namespace syncscope {

/// A count too large for a grid stays too large, so that the launch fails and does not wrap round.
inline unsigned blocks_for(std::uint64_t items, std::uint64_t per_block) {
  return static_cast<unsigned>(std::min<std::uint64_t>((items + per_block - 1) / per_block, ~0U));
}

__device__ inline std::uint64_t thread_index() {
  return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// Ticks every 32 ns on Hopper, and every microsecond on many earlier cards.
__device__ inline std::uint64_t global_nanoseconds() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
  return now;
}

}  // namespace syncscope
