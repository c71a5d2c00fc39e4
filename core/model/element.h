#pragma once

// One element of an array of any type, on the host and in a kernel. nvcc reads this file as C++17.
#include <cstdint>
#include <cstring>

#include "core/model/scalar.h"

#ifdef __CUDACC__
#define SYNCSCOPE_ANYWHERE __host__ __device__ inline
#else
#define SYNCSCOPE_ANYWHERE inline
#endif

namespace syncscope {

struct ElementValue {
  double value = 0;
  /// An integer itself, or else the bits of `value`. So equal values of two widths have equal bits.
  std::uint64_t bits = 0;
};

template <class To, class From>
SYNCSCOPE_ANYWHERE To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
SYNCSCOPE_ANYWHERE T element_as(const void* data, std::uint64_t index) {
#ifdef __CUDA_ARCH__
  return static_cast<const T*>(data)[index];
#else
  // The host's data need not be aligned.
  T value;
  memcpy(&value, static_cast<const char*>(data) + index * sizeof value, sizeof value);
  return value;
#endif
}

template <class T>
SYNCSCOPE_ANYWHERE ElementValue integer_at(const void* data, std::uint64_t index) {
  const T value = element_as<T>(data, index);
  return {static_cast<double>(value), static_cast<std::uint64_t>(value)};
}

SYNCSCOPE_ANYWHERE float half_value(std::uint32_t bits) {
  const std::uint32_t magnitude = (bits & 0x7FFFU) << 13U;
  // Multiplying moves the exponent's bias, for subnormal numbers too.
  const float value = (bits & 0x7C00U) == 0x7C00U ? same_bits<float>(magnitude | 0x7F800000U)
                                                  : same_bits<float>(magnitude) * 0x1p112F;
  return (bits & 0x8000U) != 0 ? -value : value;
}

/// For f16 and bf16, which C++20 has no type for. It rounds to the nearest.
SYNCSCOPE_ANYWHERE std::uint16_t narrow_real_bits(double value, Scalar scalar) {
  const bool is_half = scalar == Scalar::f16;
  const auto bits =
      same_bits<std::uint32_t>(static_cast<float>(is_half ? value * 0x1p-112 : value));
  const std::uint32_t magnitude = bits & 0x7FFFFFFFU;
  if (magnitude > 0x7F800000U) return 0x7FFF;
  const std::uint32_t shift = is_half ? 13 : 16;
  const std::uint32_t infinity = is_half ? 0x7C00 : 0x7F80;
  const std::uint32_t rounded =
      (magnitude + (1U << (shift - 1)) - 1 + (magnitude >> shift & 1U)) >> shift;
  return static_cast<std::uint16_t>((bits >> 16U & 0x8000U) |
                                    (rounded < infinity ? rounded : infinity));
}

SYNCSCOPE_ANYWHERE double narrow_real_value(std::uint16_t bits, Scalar scalar) {
  return scalar == Scalar::f16 ? half_value(bits) : same_bits<float>(std::uint32_t{bits} << 16U);
}

SYNCSCOPE_ANYWHERE ElementValue load_element(const void* data, Scalar scalar, std::uint64_t index) {
  double value = 0;
  switch (scalar) {
    case Scalar::boolean:
    case Scalar::u8:
      return integer_at<std::uint8_t>(data, index);
    case Scalar::i8:
      return integer_at<std::int8_t>(data, index);
    case Scalar::i16:
      return integer_at<std::int16_t>(data, index);
    case Scalar::u16:
      return integer_at<std::uint16_t>(data, index);
    case Scalar::i32:
      return integer_at<std::int32_t>(data, index);
    case Scalar::u32:
      return integer_at<std::uint32_t>(data, index);
    case Scalar::i64:
      return integer_at<std::int64_t>(data, index);
    case Scalar::u64:
      return integer_at<std::uint64_t>(data, index);
    case Scalar::f16:
    case Scalar::bf16:
      value = narrow_real_value(element_as<std::uint16_t>(data, index), scalar);
      break;
    case Scalar::f32:
      value = element_as<float>(data, index);
      break;
    case Scalar::f64:
      value = element_as<double>(data, index);
      break;
  }
  return {value, same_bits<std::uint64_t>(value)};
}

template <class T>
SYNCSCOPE_ANYWHERE void store_as(void* data, std::uint64_t index, T value) {
#ifdef __CUDA_ARCH__
  static_cast<T*>(data)[index] = value;
#else
  memcpy(static_cast<char*>(data) + index * sizeof value, &value, sizeof value);
#endif
}

/// A floating-point type takes the element's value, and an integer type its bits.
SYNCSCOPE_ANYWHERE void store_element(void* data, Scalar scalar, std::uint64_t index,
                                      ElementValue element) {
  if (scalar == Scalar::f64) return store_as(data, index, element.value);
  if (scalar == Scalar::f32) return store_as(data, index, static_cast<float>(element.value));
  if (scalar >= Scalar::f16) return store_as(data, index, narrow_real_bits(element.value, scalar));
  if (scalar <= Scalar::u8) return store_as(data, index, static_cast<std::uint8_t>(element.bits));
  if (scalar <= Scalar::u16) return store_as(data, index, static_cast<std::uint16_t>(element.bits));
  if (scalar <= Scalar::u32) return store_as(data, index, static_cast<std::uint32_t>(element.bits));
  store_as(data, index, element.bits);
}

}  // namespace syncscope
