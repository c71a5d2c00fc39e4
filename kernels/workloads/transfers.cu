#include <algorithm>

#include "kernels/cuda/launch.cuh"
#include "kernels/fill.h"
#include "kernels/workloads/cuda_kernels.h"

namespace syncscope::cuda {
namespace {

constexpr unsigned kBlock = 512;

__global__ void copy_bytes_kernel(const char* __restrict__ from, char* __restrict__ to,
                                  std::uint64_t bytes) {
  const std::uint64_t vectors = bytes / sizeof(uint4);
  for (std::uint64_t i = thread_index(); i < vectors; i += gridDim.x * blockDim.x) {
    reinterpret_cast<uint4*>(to)[i] = reinterpret_cast<const uint4*>(from)[i];
  }
  const std::uint64_t left_over = vectors * sizeof(uint4) + thread_index();
  if (left_over < bytes) to[left_over] = from[left_over];
}

__global__ void chase_kernel(const std::uint32_t* slots, std::uint32_t* position,
                             std::uint32_t* result, std::uint64_t hops) {
  std::uint32_t slot = *position;
  // __ldcv fetches again each time, so every load crosses the link.
  for (std::uint64_t hop = 0; hop < hops; ++hop) slot = __ldcv(slots + slot * kWordsPerChaseSlot);
  *position = *result = slot;
}

void copy_array(const Operands& o, std::size_t source, cudaStream_t stream) {
  check(cudaMemcpyAsync(o.arrays[source + 1], o.arrays[source], o.size, cudaMemcpyDefault, stream),
        "cudaMemcpyAsync");
}

}  // namespace

void copy_bytes(const Operands& o, CudaLaunch& on) { copy_array(o, 0, on.stream); }

void copy_both_ways(const Operands& o, CudaLaunch& on) {
  const cudaStream_t beside = on.fork();
  copy_array(o, 0, on.stream);
  copy_array(o, 2, beside);
  on.join();
}

void copy_by_kernel(const Operands& o, CudaLaunch& on) {
  const unsigned blocks =
      std::min(blocks_for(o.size, kBlock * sizeof(uint4)), on.resident_threads / kBlock);
  copy_bytes_kernel<<<blocks, kBlock, 0, on.stream>>>(o.array<char>(0), o.array<char>(1), o.size);
}

void chase(const Operands& o, CudaLaunch& on) {
  chase_kernel<<<1, 1, 0, on.stream>>>(o.array<std::uint32_t>(0), o.array<std::uint32_t>(1),
                                       o.array<std::uint32_t>(2), o.repeats);
}

}  // namespace syncscope::cuda
