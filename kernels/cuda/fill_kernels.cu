#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "kernels/cuda/fill_kernels.h"
#include "kernels/cuda/launch.cuh"

namespace syncscope {
namespace {

__global__ void fill_kernel(std::uint32_t* words, Fill fill, std::uint64_t first,
                            std::uint64_t count) {
  const std::uint64_t i = thread_index();
  if (i < count) words[i] = fill_word(fill, first + i);
}

template <class T>
__device__ T element_at(const ElementFill& fill, std::uint64_t index) {
  const std::uint64_t bits = std::uint64_t{random_bits(fill.seed, 2 * index)} << 32 |
                             random_bits(fill.seed, 2 * index + 1);
  const std::uint64_t whole = fill.kind == FillKind::index
                                  ? __umul64hi(bits, static_cast<std::uint64_t>(fill.value))
                                  : index;
  if constexpr (std::is_integral_v<T>) {
    if (fill.kind == FillKind::constant)
      return static_cast<T>(static_cast<std::int64_t>(fill.value));
    const std::uint64_t value = fill.kind == FillKind::random ? bits : whole;
    return static_cast<T>(std::is_same_v<T, bool> ? value & 1 : value);
  } else {
    if (fill.kind == FillKind::constant) return T(fill.value);
    if (fill.kind != FillKind::random) return T(static_cast<double>(whole));
    // No more bits than a float holds, so that none rounds up to 1.
    constexpr int kBits = std::is_same_v<T, double> ? 53 : 24;
    return T(static_cast<double>(bits >> (64 - kBits)) * (2.0 / (1ULL << kBits)) - 1);
  }
}

template <class T>
__global__ void element_fill_kernel(T* elements, ElementFill fill, FillExtent extent) {
  const std::uint64_t threads = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t i = thread_index(); i < extent.count * extent.copies; i += threads) {
    const std::uint64_t copy = extent.copies == 1 ? 0 : i / extent.count;
    const std::uint64_t index = i - copy * extent.count;
    elements[copy * extent.stride + index] = element_at<T>(fill, index);
  }
}

template <class T>
void fill_elements(void* memory, const ElementFill& fill, const FillExtent& extent,
                   cudaStream_t stream) {
  const unsigned blocks = std::clamp(blocks_for(extent.count * extent.copies, 256), 1U, 65536U);
  element_fill_kernel<<<blocks, 256, 0, stream>>>(static_cast<T*>(memory), fill, extent);
}

}  // namespace

void launch_element_fill(void* memory, const ElementFill& fill, const FillExtent& extent,
                         cudaStream_t stream) {
  // In Scalar's order. An integer has the same bits with or without a sign.
  constexpr decltype(&fill_elements<bool>) kFillers[]{
      fill_elements<bool>,          fill_elements<std::uint8_t>,  fill_elements<std::uint8_t>,
      fill_elements<std::uint16_t>, fill_elements<std::uint16_t>, fill_elements<std::uint32_t>,
      fill_elements<std::uint32_t>, fill_elements<std::uint64_t>, fill_elements<std::uint64_t>,
      fill_elements<__half>,        fill_elements<__nv_bfloat16>, fill_elements<float>,
      fill_elements<double>};
  kFillers[static_cast<int>(fill.scalar)](memory, fill, extent, stream);
}

void launch_fill(void* memory, const Fill& fill, std::uint64_t first, std::uint64_t count,
                 cudaStream_t stream) {
  constexpr unsigned kBlock = 256;
  fill_kernel<<<blocks_for(count, kBlock), kBlock, 0, stream>>>(static_cast<std::uint32_t*>(memory),
                                                                fill, first, count);
}

}  // namespace syncscope
