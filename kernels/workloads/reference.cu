#include "kernels/cuda/launch.cuh"
#include "kernels/workloads/cuda_kernels.h"

namespace syncscope::cuda {
namespace {

__global__ void empty_kernel() {}

__global__ void spin_kernel(std::uint64_t nanoseconds, std::uint32_t* microseconds_spun) {
  const std::uint64_t start = global_nanoseconds();
  // Written before the wait, so that the store's latency does not lengthen the kernel.
  *microseconds_spun = static_cast<std::uint32_t>(nanoseconds / 1000);
  while (global_nanoseconds() - start < nanoseconds) {
  }
}

}  // namespace

void empty(const Operands&, CudaLaunch& on) { empty_kernel<<<1, 1, 0, on.stream>>>(); }

void spin(const Operands& operands, CudaLaunch& on) {
  spin_kernel<<<1, 1, 0, on.stream>>>(operands.size * 1000, operands.array<std::uint32_t>(0));
}

}  // namespace syncscope::cuda
