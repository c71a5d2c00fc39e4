#include "kernels/cuda/launch.cuh"
#include "kernels/workloads/cuda_kernels.h"

namespace syncscope::cuda {
namespace {

__global__ void sgemm_naive_kernel(const float* a, const float* b, float* c, Sides sides) {
  const std::uint64_t column = thread_index();
  const std::uint64_t row = std::uint64_t{blockIdx.y} * blockDim.y + threadIdx.y;
  if (row >= sides.rows || column >= sides.columns) return;
  float sum = 0;
  for (std::uint64_t k = 0; k < sides.depth; ++k)
    sum += a[row * sides.depth + k] * b[k * sides.columns + column];
  c[row * sides.columns + column] = sum;
}

// A block computes a 128 × 128 tile of C, and each of its threads 8 × 8 of that, in registers.
constexpr int kTile = 128;
constexpr int kDepth = 8;
constexpr int kThreads = 256;

/// Four elements of a row, from `column` on, with zeros past the edges of the matrix.
template <bool kAligned>
__device__ float4 load_four(const float* matrix, unsigned rows, unsigned n, unsigned row,
                            unsigned column) {
  const float* const at = matrix + std::uint64_t{row} * n + column;
  if (row >= rows || column >= n) return {};
  if (kAligned) return *reinterpret_cast<const float4*>(at);
  return make_float4(at[0], column + 1 < n ? at[1] : 0, column + 2 < n ? at[2] : 0,
                     column + 3 < n ? at[3] : 0);
}

template <bool kAligned>
__global__ void __launch_bounds__(kThreads, 2)
    sgemm_tiled_kernel(const float* __restrict__ a, const float* __restrict__ b,
                       float* __restrict__ c, unsigned m, unsigned n, unsigned whole_depth) {
  // Two of each, so the next slice is stored while this one is read. A's slice is transposed, so
  // that a thread reads its four rows as one vector; the padding spreads those stores over banks.
  __shared__ __align__(16) float a_slices[2][kDepth][kTile + 4];
  __shared__ __align__(16) float b_slices[2][kDepth][kTile];

  const unsigned top = blockIdx.y * kTile;
  const unsigned left = blockIdx.x * kTile;
  const unsigned a_row = threadIdx.x / 2;
  const unsigned a_depth = threadIdx.x % 2 * 4;
  const unsigned b_depth = threadIdx.x / 32;
  const unsigned b_column = threadIdx.x % 32 * 4;
  // A warp covers 32 × 64, and a thread four squares of 4 × 4 in it, so its reads do not conflict.
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  const unsigned my_row = warp / 2 * 32 + (lane / 16 * 2 + lane % 2) * 4;
  const unsigned my_column = warp % 2 * 64 + lane / 2 % 8 * 4;

  float4 next_a;
  float4 next_b;
  const auto fetch = [&](unsigned depth) {
    next_a = load_four<kAligned>(a, m, whole_depth, top + a_row, depth + a_depth);
    next_b = load_four<kAligned>(b, whole_depth, n, depth + b_depth, left + b_column);
  };
  const auto store = [&](int slice) {
    a_slices[slice][a_depth][a_row] = next_a.x;
    a_slices[slice][a_depth + 1][a_row] = next_a.y;
    a_slices[slice][a_depth + 2][a_row] = next_a.z;
    a_slices[slice][a_depth + 3][a_row] = next_a.w;
    *reinterpret_cast<float4*>(&b_slices[slice][b_depth][b_column]) = next_b;
    __syncthreads();
  };

  float sums[8][8] = {};
  fetch(0);
  store(0);
  int slice = 0;
  for (unsigned depth = 0; depth < whole_depth; depth += kDepth) {
    fetch(depth + kDepth);
#pragma unroll
    for (int k = 0; k < kDepth; ++k) {
      __align__(16) float from_a[8];
      __align__(16) float from_b[8];
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        reinterpret_cast<float4*>(from_a)[half] =
            *reinterpret_cast<const float4*>(&a_slices[slice][k][my_row + half * 16]);
        reinterpret_cast<float4*>(from_b)[half] =
            *reinterpret_cast<const float4*>(&b_slices[slice][k][my_column + half * 32]);
      }
#pragma unroll
      for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    slice ^= 1;
    store(slice);
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const unsigned row = top + my_row + i / 4 * 16 + i % 4;
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      const unsigned column = left + my_column + j / 4 * 32 + j % 4;
      if (row < m && column < n) c[std::uint64_t{row} * n + column] = sums[i][j];
    }
  }
}

}  // namespace

void sgemm_naive(const Operands& o, CudaLaunch& on) {
  sgemm_naive_kernel<<<dim3(blocks_for(o.sides.columns, 32), blocks_for(o.sides.rows, 8)),
                       dim3(32, 8), 0, on.stream>>>(o.array(0), o.array(1), o.array(2), o.sides);
}

void sgemm_tiled(const Operands& o, CudaLaunch& on) {
  const auto [m, n, k] = o.sides;
  const auto kernel =
      n % 4 == 0 && k % 4 == 0 ? sgemm_tiled_kernel<true> : sgemm_tiled_kernel<false>;
  kernel<<<dim3(blocks_for(n, kTile), blocks_for(m, kTile)), kThreads, 0, on.stream>>>(
      o.array(0), o.array(1), o.array(2), static_cast<unsigned>(m), static_cast<unsigned>(n),
      static_cast<unsigned>(k));
}

}  // namespace syncscope::cuda
