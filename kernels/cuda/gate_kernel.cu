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

}  // namespace

void launch_gate(volatile GateFlags* flags, std::uint64_t timeout_ns, cudaStream_t stream) {
  gate_kernel<<<1, 1, 0, stream>>>(flags, timeout_ns);
}

}  // namespace syncscope
