#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// nvcc reads this file as C++17, so it includes nothing else from core.

namespace syncscope {

enum class Scalar { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

constexpr bool is_real(Scalar scalar) { return scalar >= Scalar::f16; }

constexpr std::uint64_t size_of(Scalar scalar) {
  if (scalar <= Scalar::u8) return 1;
  if (scalar <= Scalar::u16 || scalar == Scalar::f16 || scalar == Scalar::bf16) return 2;
  return scalar <= Scalar::u32 || scalar == Scalar::f32 ? 4 : 8;
}

/// The bits of a floating-point type's significand; 0 for an integer.
constexpr int digits_of(Scalar scalar) {
  if (scalar == Scalar::f64) return 53;
  if (scalar == Scalar::f32) return 24;
  if (scalar == Scalar::f16) return 11;
  return scalar == Scalar::bf16 ? 8 : 0;
}

/// The difference that rounding in another order explains, as a share of a value.
constexpr double usual_tolerance(int digits) {
  if (digits >= 53) return 1e-9;
  if (digits >= 24) return 1e-4;
  if (digits >= 11) return 1e-2;
  if (digits >= 8) return 4e-2;
  return digits > 0 ? 0.25 : 0;
}

/// A scalar, or a short vector of them such as a float4.
struct NumberType {
  Scalar scalar = Scalar::f32;
  std::uint64_t lanes = 1;
};

/// By its name in CUDA C++: "unsigned int", "half", "float4".
std::optional<NumberType> number_type(const std::string& name);

/// The least and the most that an integer type holds, as far as a double is exact.
std::pair<double, double> range_of(Scalar scalar);

/// Appends a value as the device stores it. An integer must be in its range.
void append_scalar(std::vector<std::byte>& bytes, Scalar scalar, double value);
double read_scalar(const std::byte* bytes, Scalar scalar);

}  // namespace syncscope
