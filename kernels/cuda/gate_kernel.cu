#include "kernels/cuda/launch.cuh"

namespace syncscope {
namespace {

__global__ void gate_kernel(volatile GateFlags* flags, std::uint64_t timeout_ns,
                            std::int64_t linger_cycles) {
  const std::uint64_t start = global_nanoseconds();
  while (flags->open == 0) {
    if (global_nanoseconds() - start > timeout_ns) {
      flags->timed_out = 1;
      return;
    }
  }
  for (const std::int64_t opened = clock64(); clock64() - opened < linger_cycles;) {
  }
}

}  // namespace

void launch_gate(volatile GateFlags* flags, std::uint64_t timeout_ns, std::int64_t linger_cycles,
                 cudaStream_t stream) {
  gate_kernel<<<1, 1, 0, stream>>>(flags, timeout_ns, linger_cycles);
}

}  // namespace syncscope
