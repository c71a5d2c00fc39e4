#include "kernels/cuda/launch.cuh"

namespace syncscope {
namespace {

/// Two blocks fill a multiprocessor. None leaves until all have come, or the scheduler would put a
/// later one in its place.
__global__ void obstacle_kernel(volatile ObstacleFlags* flags, ObstacleCounts* counts,
                                bool takes_whole_ones, std::uint64_t timeout_ns) {
  if (threadIdx.x == 0) {
    const std::uint64_t start = global_nanoseconds();
    const auto wait_for = [&](auto is_done) {
      while (!is_done()) {
        if (global_nanoseconds() - start > timeout_ns) return void(flags->gave_up = 1);
        __nanosleep(20'000);
      }
    };
    volatile ObstacleCounts& seen = *counts;
    unsigned multiprocessor = 0;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
    const bool is_first = atomicAdd(&counts->on[multiprocessor % kMostMultiprocessors], 1) == 0;
    atomicAdd(&counts->arrived, 1);
    wait_for([&] { return seen.arrived == gridDim.x; });
    const bool stays = takes_whole_ones ? multiprocessor % 2 == 0 : is_first;
    // Only one listens to the host. Many would fill the link, and hold up every launch and event.
    if (stays && atomicAdd(&counts->staying, 1) == 0) {
      flags->stands = 1;
      wait_for([&] { return flags->may_leave != 0; });
      seen.may_leave = 1;
    } else if (stays) {
      wait_for([&] { return seen.may_leave != 0; });
    }
  }
  __syncthreads();
}

}  // namespace

void launch_obstacle(volatile ObstacleFlags* flags, ObstacleCounts* counts,
                     unsigned multiprocessors, unsigned threads_in_each, bool takes_whole_ones,
                     std::uint64_t timeout_ns, cudaStream_t stream) {
  // A multiprocessor cannot change its share of shared memory while a block is on it.
  check(cudaFuncSetAttribute(
            obstacle_kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
            takes_whole_ones ? cudaSharedmemCarveoutDefault : cudaSharedmemCarveoutMaxShared),
        "cudaFuncSetAttribute");
  obstacle_kernel<<<2 * multiprocessors, threads_in_each / 2, 0, stream>>>(
      flags, counts, takes_whole_ones, timeout_ns);
  check(cudaGetLastError(), "the obstacle's launch");
}

}  // namespace syncscope
