#include <algorithm>

#include "kernels/cuda/launch.cuh"
#include "kernels/workloads/cuda_kernels.h"

namespace syncscope::cuda {
namespace {

constexpr unsigned kBlock = 256;

/// out = op(a, b). A thread takes one 16-byte vector, and the last one what is left over.
template <class Op>
__global__ void map_kernel(const float* a, const float* b, float* out, std::uint64_t n, Op op) {
  const std::uint64_t first = thread_index() * 4;
  if (first + 4 <= n) {
    const float4 x = *reinterpret_cast<const float4*>(a + first);
    const float4 y = *reinterpret_cast<const float4*>(b + first);
    *reinterpret_cast<float4*>(out + first) =
        make_float4(op(x.x, y.x), op(x.y, y.y), op(x.z, y.z), op(x.w, y.w));
  } else {
    for (std::uint64_t i = first; i < n; ++i) out[i] = op(a[i], b[i]);
  }
}

struct Add {
  __device__ float operator()(float a, float b) const { return a + b; }
};
struct ScaleAndAdd {
  __device__ float operator()(float x, float y) const { return kSaxpyScale * x + y; }
};
// The compiler drops the load of the operand that is not used.
struct First {
  __device__ float operator()(float a, float) const { return a; }
};

template <class Op>
void map(const float* a, const float* b, float* out, std::uint64_t n, CudaLaunch& on) {
  map_kernel<<<blocks_for(n, kBlock * 4), kBlock, 0, on.stream>>>(a, b, out, n, Op{});
}

__global__ void add_scalar_kernel(const float* a, const float* b, float* c, std::uint64_t n) {
  const std::uint64_t i = thread_index();
  if (i < n) c[i] = a[i] + b[i];
}

constexpr unsigned kReduceBlock = 512;
constexpr unsigned kReduceLoads = 4;

/// The sum over the block, valid in thread 0.
__device__ float block_sum(float value) {
  __shared__ float warp_sums[32];
  const auto warp_sum = [](float sum) {
    for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_down_sync(~0U, sum, lanes);
    return sum;
  };
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
  __syncthreads();
  return warp_sum(threadIdx.x < kReduceBlock / 32 ? warp_sums[threadIdx.x] : 0.0F);
}

/// Each block sums its share, and the last to finish sums the blocks: one launch, in a fixed order.
__global__ void __launch_bounds__(kReduceBlock)
    reduce_kernel(const float* __restrict__ in, std::uint64_t n, float* block_sums, float* total) {
  const auto* const vectors = reinterpret_cast<const float4*>(in);
  const std::uint64_t count = n / 4;
  constexpr std::uint64_t kTile = kReduceBlock * kReduceLoads;
  float sum = 0;
  for (std::uint64_t i = blockIdx.x * kTile + threadIdx.x; i < count; i += gridDim.x * kTile) {
    // All the loads first, so that they are in flight together.
    float4 loaded[kReduceLoads];
#pragma unroll
    for (unsigned k = 0; k < kReduceLoads; ++k) {
      const std::uint64_t at = i + k * kReduceBlock;
      loaded[k] = at < count ? vectors[at] : float4{};
    }
#pragma unroll
    for (const float4& v : loaded) sum += (v.x + v.y) + (v.z + v.w);
  }
  if (thread_index() < n % 4) sum += in[count * 4 + thread_index()];
  sum = block_sum(sum);

  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    block_sums[blockIdx.x] = sum;
    __threadfence();
    // atomicInc wraps to zero at the last block, ready for the next launch.
    auto* const done = reinterpret_cast<unsigned*>(block_sums + kMostReduceBlocks);
    is_last = atomicInc(done, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  sum = 0;
  for (unsigned b = threadIdx.x; b < gridDim.x; b += kReduceBlock) sum += __ldcg(block_sums + b);
  sum = block_sum(sum);
  if (threadIdx.x == 0) *total = sum;
}

constexpr unsigned kTransposeTile = 64;
constexpr unsigned kTransposeRows = 8;

/// Moves a tile through shared memory, so that both the reads and the writes run along rows.
__global__ void __launch_bounds__(kTransposeTile* kTransposeRows)
    transpose_kernel(const float* __restrict__ in, float* __restrict__ out, std::uint64_t n) {
  // One spare column puts the elements of each column in different banks.
  __shared__ float tile[kTransposeTile][kTransposeTile + 1];
  // Neighbouring blocks write neighbouring tiles, which suits DRAM better than reading them.
  const std::uint64_t top = std::uint64_t{blockIdx.x} * kTransposeTile;
  const std::uint64_t left = std::uint64_t{blockIdx.y} * kTransposeTile;
  const unsigned x = threadIdx.x;
#pragma unroll
  for (unsigned step = 0; step < kTransposeTile; step += kTransposeRows) {
    const unsigned y = threadIdx.y + step;
    tile[y][x] = top + y < n && left + x < n ? in[(top + y) * n + left + x] : 0.0F;
  }
  __syncthreads();
#pragma unroll
  for (unsigned step = 0; step < kTransposeTile; step += kTransposeRows) {
    const unsigned y = threadIdx.y + step;
    if (left + y < n && top + x < n) out[(left + y) * n + top + x] = tile[x][y];
  }
}

constexpr unsigned kQuadThreads = 256;
constexpr unsigned kQuadTileRows = 128;

/// The same, four floats at a time. Every row must start on 16 bytes.
__global__ void __launch_bounds__(kQuadThreads, 1)
    transpose_quads_kernel(const float* __restrict__ in, float* __restrict__ out, std::uint64_t n) {
  constexpr unsigned kQuads = kQuadTileRows * kTransposeTile / 4 / kQuadThreads;
  __shared__ float tile[kQuadTileRows][kTransposeTile + 1];
  const std::uint64_t top = std::uint64_t{blockIdx.x} * kQuadTileRows;
  const std::uint64_t left = std::uint64_t{blockIdx.y} * kTransposeTile;
  // Where in the tile a thread's q-th quad starts, counted along the rows.
  const auto place_of = [](unsigned q) { return (q * kQuadThreads + threadIdx.x) * 4; };

  // All of a thread's loads are in flight before it uses the first. Each element is touched once,
  // so the loads and the stores ask not to stay in the cache.
  float4 quads[kQuads];
#pragma unroll
  for (unsigned q = 0; q < kQuads; ++q) {
    const std::uint64_t row = top + place_of(q) / kTransposeTile;
    const std::uint64_t column = left + place_of(q) % kTransposeTile;
    quads[q] = row < n && column < n
                   ? __ldcs(reinterpret_cast<const float4*>(in + row * n + column))
                   : float4{};
  }
#pragma unroll
  for (unsigned q = 0; q < kQuads; ++q) {
    float* const place = &tile[place_of(q) / kTransposeTile][place_of(q) % kTransposeTile];
    place[0] = quads[q].x;
    place[1] = quads[q].y;
    place[2] = quads[q].z;
    place[3] = quads[q].w;
  }
  __syncthreads();
#pragma unroll
  for (unsigned q = 0; q < kQuads; ++q) {
    const unsigned y = place_of(q) / kQuadTileRows;
    const unsigned x = place_of(q) % kQuadTileRows;
    if (left + y >= n || top + x >= n) continue;
    __stcs(reinterpret_cast<float4*>(out + (left + y) * n + top + x),
           float4{tile[x][y], tile[x + 1][y], tile[x + 2][y], tile[x + 3][y]});
  }
}

__global__ void transpose_naive_kernel(const float* in, float* out, std::uint64_t n) {
  const std::uint64_t column = thread_index();
  const std::uint64_t row = std::uint64_t{blockIdx.y} * blockDim.y + threadIdx.y;
  if (row < n && column < n) out[column * n + row] = in[row * n + column];
}

}  // namespace

void vector_add(const Operands& o, CudaLaunch& on) {
  map<Add>(o.array(0), o.array(1), o.array(2), o.size, on);
}

void saxpy(const Operands& o, CudaLaunch& on) {
  map<ScaleAndAdd>(o.array(0), o.array(1), o.array(1), o.size, on);
}

void copy(const Operands& o, CudaLaunch& on) {
  map<First>(o.array(0), o.array(0), o.array(1), o.size, on);
}

void vector_add_scalar(const Operands& o, CudaLaunch& on) {
  const auto threads =
      o.block == 0 ? kBlock : static_cast<unsigned>(std::min<std::uint64_t>(o.block, ~0U));
  add_scalar_kernel<<<blocks_for(o.size, threads), threads, 0, on.stream>>>(o.array(0), o.array(1),
                                                                            o.array(2), o.size);
}

void reduce(const Operands& o, CudaLaunch& on) {
  const unsigned blocks = std::min({blocks_for(o.size, kReduceBlock * kReduceLoads * 4),
                                    on.resident_threads / kReduceBlock, kMostReduceBlocks + 0});
  reduce_kernel<<<blocks, kReduceBlock, 0, on.stream>>>(o.array(0), o.size, o.array(1), o.array(2));
}

void transpose(const Operands& o, CudaLaunch& on) {
  const unsigned tiles = blocks_for(o.size, kTransposeTile);
  if (o.size % 4 == 0) {
    transpose_quads_kernel<<<dim3(blocks_for(o.size, kQuadTileRows), tiles), kQuadThreads, 0,
                             on.stream>>>(o.array(0), o.array(1), o.size);
  } else {
    transpose_kernel<<<dim3(tiles, tiles), dim3(kTransposeTile, kTransposeRows), 0, on.stream>>>(
        o.array(0), o.array(1), o.size);
  }
}

void transpose_naive(const Operands& o, CudaLaunch& on) {
  transpose_naive_kernel<<<dim3(blocks_for(o.size, 32), blocks_for(o.size, 8)), dim3(32, 8), 0,
                           on.stream>>>(o.array(0), o.array(1), o.size);
}

}  // namespace syncscope::cuda
