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
  auto whole = static_cast<std::uint64_t>(static_cast<double>(index) * fill.value);
  // Each lies in its own step of the range. Past the last, they stay as that one is.
  const bool is_inside = index < fill.length;
  const double step = is_inside
                          ? static_cast<double>(index) + static_cast<double>(bits >> 44) * 0x1p-20
                          : static_cast<double>(fill.length) - 0x1p-20;
  const double rising =
      fill.value + (fill.end - fill.value) * step / static_cast<double>(fill.length);
  if (fill.kind == FillKind::index)
    whole = __umul64hi(bits, static_cast<std::uint64_t>(fill.value));
  if constexpr (std::is_integral_v<T>) {
    if (fill.kind == FillKind::constant)
      return static_cast<T>(static_cast<std::int64_t>(fill.value));
    if (fill.kind == FillKind::sorted)
      return static_cast<T>(static_cast<std::int64_t>(fmin(floor(rising), fill.end - 1)));
    if (fill.kind == FillKind::range) {
      whole = static_cast<std::uint64_t>(static_cast<std::int64_t>(fill.value)) +
              __umul64hi(bits, static_cast<std::uint64_t>(fill.end - fill.value));
    }
    const std::uint64_t value = fill.kind == FillKind::random ? bits : whole;
    return static_cast<T>(std::is_same_v<T, bool> ? value & 1 : value);
  } else {
    if (fill.kind == FillKind::constant) return T(fill.value);
    if (fill.kind == FillKind::sorted) return T(rising);
    if (fill.kind == FillKind::index || fill.kind == FillKind::ramp)
      return T(static_cast<double>(whole));
    // No more bits than a float holds, so that none rounds up to 1.
    constexpr int kBits = std::is_same_v<T, double> ? 53 : 24;
    const double share = static_cast<double>(bits >> (64 - kBits)) / (1ULL << kBits);
    if (fill.kind == FillKind::range) return T(fill.value + share * (fill.end - fill.value));
    // Of both signs, for maxima and for minima.
    if (fill.kind == FillKind::huge)
      return T((std::is_same_v<T, __half> ? 3e4 : 1e15) * (1 + share) * (index % 2 == 0 ? 1 : -1));
    return T(2 * share - 1);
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
__device__ std::uint64_t bits_of(T value) {
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T>
__global__ void element_survey_kernel(const T* elements, ElementFill fill, std::uint64_t count,
                                      Changes* all) {
  Changes own;
  const std::uint64_t threads = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t i = thread_index(); i < count; i += threads) {
    const T value = elements[i];
    if (bits_of(value) == bits_of(element_at<T>(fill, i))) continue;
    const std::uint32_t place = random_bits(0, i);
    const std::uint64_t mixed = (bits_of(value) + i + place) * 0x9E3779B97F4A7C15;
    const double magnitude = fabs(static_cast<double>(value));
    ++own.count;
    own.end = i + 1;
    own.hash += (mixed ^ mixed >> 29) * (place | 1);
    own.wild += isfinite(magnitude) ? 0 : 1;
    own.weight += isfinite(magnitude) ? magnitude * (1 + place % 1024 / 1024.0) : 0;
  }
  if (own.count == 0) return;
  const auto word = [](std::uint64_t& field) {
    return reinterpret_cast<unsigned long long*>(&field);
  };
  atomicAdd(word(all->count), own.count);
  atomicMax(word(all->end), own.end);
  atomicAdd(word(all->wild), own.wild);
  atomicAdd(word(all->hash), own.hash);
  atomicAdd(&all->weight, own.weight);
}

/// Calls `act` with a null pointer to the scalar's type. An integer has the same bits with or
/// without a sign.
template <class Act>
void with_type_of(Scalar scalar, Act act) {
  if (scalar == Scalar::boolean) return act(static_cast<bool*>(nullptr));
  if (scalar == Scalar::f16) return act(static_cast<__half*>(nullptr));
  if (scalar == Scalar::bf16) return act(static_cast<__nv_bfloat16*>(nullptr));
  if (scalar == Scalar::f32) return act(static_cast<float*>(nullptr));
  if (scalar == Scalar::f64) return act(static_cast<double*>(nullptr));
  if (size_of(scalar) == 1) return act(static_cast<std::uint8_t*>(nullptr));
  if (size_of(scalar) == 2) return act(static_cast<std::uint16_t*>(nullptr));
  if (size_of(scalar) == 4) return act(static_cast<std::uint32_t*>(nullptr));
  act(static_cast<std::uint64_t*>(nullptr));
}

}  // namespace

void launch_element_fill(void* memory, const ElementFill& fill, const FillExtent& extent,
                         cudaStream_t stream) {
  const unsigned blocks = std::clamp(blocks_for(extent.count * extent.copies, 256), 1U, 65536U);
  with_type_of(fill.scalar, [&](auto* type) {
    element_fill_kernel<<<blocks, 256, 0, stream>>>(static_cast<decltype(type)>(memory), fill,
                                                    extent);
  });
}

void launch_element_survey(const void* memory, const ElementFill& fill, std::uint64_t count,
                           Changes* changes, cudaStream_t stream) {
  // Few threads, since each ends in atomics on the same words.
  const unsigned blocks = std::clamp(blocks_for(count, 16 * 256), 1U, 512U);
  with_type_of(fill.scalar, [&](auto* type) {
    using Element = std::remove_pointer_t<decltype(type)>;
    element_survey_kernel<<<blocks, 256, 0, stream>>>(static_cast<const Element*>(memory), fill,
                                                      count, changes);
  });
}

void launch_fill(void* memory, const Fill& fill, std::uint64_t first, std::uint64_t count,
                 cudaStream_t stream) {
  constexpr unsigned kBlock = 256;
  fill_kernel<<<blocks_for(count, kBlock), kBlock, 0, stream>>>(static_cast<std::uint32_t*>(memory),
                                                                fill, first, count);
}

}  // namespace syncscope
