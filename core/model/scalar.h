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

/// For f16 and bf16, which C++20 has no type for. It rounds to the nearest.
std::uint16_t narrow_real_bits(double value, Scalar scalar);
double narrow_real_value(std::uint16_t bits, Scalar scalar);

}  // namespace syncscope
