#include <vector>

#include "kernels/cuda/array_launches.h"
#include "kernels/cuda/launch.cuh"

namespace syncscope {
namespace {

constexpr unsigned kThreads = 256;
constexpr unsigned kMostBlocks = 2048;

// A result for each block, which the host merges. So nothing is allocated, and no atomics round.
__device__ std::uint64_t partial_words[kMostBlocks * sizeof(Difference) / sizeof(std::uint64_t)];

/// Every thread gets the whole block's.
template <class Sum>
__device__ Sum merged_in_block(const Sum& own, std::uint64_t* shared) {
  Sum* const all = reinterpret_cast<Sum*>(shared);
  __syncthreads();
  all[threadIdx.x] = own;
  for (unsigned half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) all[threadIdx.x].merge(all[threadIdx.x + half]);
  }
  __syncthreads();
  return all[0];
}

template <class Sum>
__device__ void store_partial(const Sum& own, std::uint64_t* shared) {
  const Sum all = merged_in_block(own, shared);
  if (threadIdx.x == 0) reinterpret_cast<Sum*>(partial_words)[blockIdx.x] = all;
}

__global__ void survey_kernel(ArrayView array) {
  __shared__ std::uint64_t shared[kThreads * sizeof(ArrayStats) / sizeof(std::uint64_t)];
  ArrayStats own;
  for (std::uint64_t i = thread_index(); i < array.count; i += gridDim.x * kThreads)
    own.add(load_element(array.data, array.scalar, i), i);
  store_partial(own, shared);
}

__global__ void compare_kernel(ArrayView actual, ArrayView expected, std::uint64_t count,
                               ComparisonRule rule) {
  __shared__ std::uint64_t shared[kThreads * sizeof(Difference) / sizeof(std::uint64_t)];
  Difference own;
  for (std::uint64_t first = blockIdx.x * kStretch; first < count; first += gridDim.x * kStretch) {
    const std::uint64_t end = first + kStretch < count ? first + kStretch : count;
    Magnitudes neighbours;
    for (std::uint64_t i = neighbours_start(first, count) + threadIdx.x; i < end; i += kThreads)
      neighbours.add(load_element(expected.data, expected.scalar, i).value);
    const double typical = merged_in_block(neighbours, shared).typical();
    for (std::uint64_t i = first + threadIdx.x; i < end; i += kThreads)
      own.add(actual, expected, i, typical, rule);
  }
  store_partial(own, shared);
}

__global__ void transform_kernel(ArrayView from, ArrayView to, std::uint64_t count, Transform how) {
  for (std::uint64_t i = thread_index(); i < count; i += gridDim.x * kThreads)
    how.apply(from, to, i);
}

unsigned grid_for(std::uint64_t count, std::uint64_t per_block) {
  return std::clamp(blocks_for(count, per_block), 1U, kMostBlocks);
}

template <class Sum>
cudaError_t merge_partials(unsigned blocks, cudaStream_t stream, Sum& sum) {
  static_assert(sizeof(Sum) <= sizeof(Difference));
  std::vector<Sum> partials(blocks);
  cudaError_t error = cudaMemcpyFromSymbolAsync(
      partials.data(), partial_words, blocks * sizeof(Sum), 0, cudaMemcpyDeviceToHost, stream);
  if (error == cudaSuccess) error = cudaStreamSynchronize(stream);
  for (const Sum& partial : partials) sum.merge(partial);
  return error == cudaSuccess ? cudaGetLastError() : error;
}

}  // namespace

cudaError_t survey_on_gpu(const ArrayView& array, cudaStream_t stream, ArrayStats& stats) {
  const unsigned blocks = grid_for(array.count, 8 * kThreads);
  survey_kernel<<<blocks, kThreads, 0, stream>>>(array);
  return merge_partials(blocks, stream, stats);
}

cudaError_t compare_on_gpu(const ArrayView& actual, const ArrayView& expected,
                           const ComparisonRule& rule, cudaStream_t stream,
                           Difference& difference) {
  const std::uint64_t count = std::min(actual.count, expected.count);
  const unsigned blocks = grid_for(count, kStretch);
  compare_kernel<<<blocks, kThreads, 0, stream>>>(actual, expected, count, rule);
  return merge_partials(blocks, stream, difference);
}

void launch_transform(const ArrayView& from, const ArrayView& to, const Transform& how,
                      cudaStream_t stream) {
  const std::uint64_t count = std::min(from.count, to.count);
  transform_kernel<<<grid_for(count, 8 * kThreads), kThreads, 0, stream>>>(from, to, count, how);
}

}  // namespace syncscope
