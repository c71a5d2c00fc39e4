#include "kernels/cuda/launch.cuh"
#include "kernels/workloads/cuda_kernels.h"

namespace syncscope::cuda {
namespace {

template <bool kStored>
__global__ void fma_loop_kernel(const float* in, float* out, std::uint64_t iterations) {
  const float a = in[thread_index()];
  float x = 0;
  for (std::uint64_t i = 0; i < iterations; ++i) x = fmaf(x, kFmaFactor, a);
  if (kStored) out[thread_index()] = x;
}

template <bool kStored>
void launch_fma_loop(const Operands& o, CudaLaunch& on) {
  fma_loop_kernel<kStored>
      <<<kFmaThreads / 128, 128, 0, on.stream>>>(o.array(0), o.array(1), o.size);
}

}  // namespace

void fma_loop(const Operands& o, CudaLaunch& on) { launch_fma_loop<true>(o, on); }
void fma_loop_unused(const Operands& o, CudaLaunch& on) { launch_fma_loop<false>(o, on); }

}  // namespace syncscope::cuda
