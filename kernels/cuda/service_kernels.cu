#include "kernels/cuda/launch.cuh"

namespace syncscope {
namespace {

__global__ void gate_kernel(volatile GateFlags* flags, std::uint64_t timeout_ns) {
  const std::uint64_t start = global_nanoseconds();
  while (flags->open == 0) {
    if (global_nanoseconds() - start > timeout_ns) {
      flags->timed_out = 1;
      return;
    }
  }
}

__global__ void fill_kernel(std::uint32_t* words, Fill fill, std::uint64_t first,
                            std::uint64_t count) {
  const std::uint64_t i = thread_index();
  if (i < count) words[i] = fill_word(fill, first + i);
}

}  // namespace

void launch_gate(volatile GateFlags* flags, std::uint64_t timeout_ns, cudaStream_t stream) {
  gate_kernel<<<1, 1, 0, stream>>>(flags, timeout_ns);
}

void launch_fill(void* memory, const Fill& fill, std::uint64_t first, std::uint64_t count,
                 cudaStream_t stream) {
  constexpr unsigned kBlock = 256;
  fill_kernel<<<blocks_for(count, kBlock), kBlock, 0, stream>>>(static_cast<std::uint32_t*>(memory),
                                                                fill, first, count);
}

}  // namespace syncscope
