#include "kernels/cuda/blas.h"
#include "kernels/cuda/launch.cuh"
#include "kernels/workloads/case_arrays.h"
#include "kernels/workloads/cuda_kernels.h"

namespace syncscope::cuda {
namespace {

constexpr unsigned kBlock = 256;

__global__ void to_complex_kernel(const float* in, float2* out, std::uint64_t n) {
  const std::uint64_t i = thread_index();
  if (i < n) out[i] = make_float2(in[i], 0);
}

__global__ void magnitude_kernel(const float2* in, float* out, std::uint64_t n) {
  const std::uint64_t i = thread_index();
  if (i < n) out[i] = hypotf(in[i].x, in[i].y);
}

__global__ void som_propagate_kernel(const float* weights, const float* input, float* distances,
                                     std::uint64_t n) {
  for (std::uint64_t neuron = thread_index(); neuron < n; neuron += gridDim.x * blockDim.x) {
    float distance = 0;
    for (std::uint64_t k = 0; k < kSomDimension; ++k) {
      const float difference = weights[k * n + neuron] - input[k];
      distance += difference * difference;
    }
    distances[neuron] = distance;
  }
}

// Serial on purpose: it looks like the lighter of the two kernels, and is the slower.
__global__ void som_winner_kernel(const float* distances, std::uint32_t* winner, std::uint64_t n) {
  std::uint64_t best = 0;
  float least = distances[0];
  for (std::uint64_t neuron = 1; neuron < n; ++neuron) {
    if (distances[neuron] < least) {
      least = distances[neuron];
      best = neuron;
    }
  }
  *winner = static_cast<std::uint32_t>(best);
}

}  // namespace

void solver_copy(const Operands& o, CudaLaunch& on) {
  on.blas.copy(on.stream, o.sides.rows, o.array(solver::x), o.array(solver::e));
}

void solver_residual(const Operands& o, CudaLaunch& on) {
  on.blas.gemv(on.stream, o.sides.rows, o.sides.columns, -1, o.array(solver::q), o.array(solver::s),
               1, o.array(solver::e));
}

void solver_update(const Operands& o, CudaLaunch& on) {
  on.blas.gemv(on.stream, o.sides.columns, o.sides.rows, solver_step(o.sides), o.array(solver::w),
               o.array(solver::e), 1, o.array(solver::s));
}

void row_means(const Operands& o, CudaLaunch& on) {
  on.blas.gemv(on.stream, o.size, o.size, 1 / static_cast<float>(o.size), o.array(pipeline::matrix),
               o.array(pipeline::ones), 0, o.array(pipeline::means));
}

void subtract_means(const Operands& o, CudaLaunch& on) {
  on.blas.ger(on.stream, o.size, o.size, -1, o.array(pipeline::means), o.array(pipeline::ones),
              o.array(pipeline::matrix));
}

void to_complex(const Operands& o, CudaLaunch& on) {
  const std::uint64_t cells = o.size * o.size;
  to_complex_kernel<<<blocks_for(cells, kBlock), kBlock, 0, on.stream>>>(
      o.array(pipeline::matrix), o.array<float2>(pipeline::complex), cells);
}

void complex_square(const Operands& o, CudaLaunch& on) {
  on.blas.gemm(on.stream, Precision::complex_fp32, square(o.size), o.array(pipeline::complex),
               o.array(pipeline::complex), o.array(pipeline::product));
}

void magnitude(const Operands& o, CudaLaunch& on) {
  const std::uint64_t cells = o.size * o.size;
  magnitude_kernel<<<blocks_for(cells, kBlock), kBlock, 0, on.stream>>>(
      o.array<float2>(pipeline::product), o.array(pipeline::magnitudes), cells);
}

void som_propagate(const Operands& o, CudaLaunch& on) {
  som_propagate_kernel<<<kSomBlocks, 128, 0, on.stream>>>(o.array(0), o.array(1), o.array(2),
                                                          o.size);
}

void som_winner(const Operands& o, CudaLaunch& on) {
  som_winner_kernel<<<1, 1, 0, on.stream>>>(o.array(0), o.array<std::uint32_t>(1), o.size);
}

}  // namespace syncscope::cuda
