#include "core/model/scalar.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include "core/model/units.h"

namespace syncscope {
namespace {

std::map<std::string, NumberType> make_known_types() {
  using enum Scalar;
  std::map<std::string, NumberType> types{{"bool", {boolean, 1}},
                                          {"signed char", {i8, 1}},
                                          {"unsigned char", {u8, 1}},
                                          {"unsigned short", {u16, 1}},
                                          {"unsigned int", {u32, 1}},
                                          {"unsigned long", {u64, 1}},
                                          {"long long", {i64, 1}},
                                          {"unsigned long long", {u64, 1}},
                                          {"__half", {f16, 1}},
                                          {"__half2", {f16, 2}},
                                          {"_Float16", {f16, 1}},
                                          {"__nv_bfloat16", {bf16, 1}},
                                          {"__nv_bfloat162", {bf16, 2}},
                                          {"dim3", {u32, 3}},
                                          {"half", {f16, 1}},
                                          {"half2", {f16, 2}},
                                          {"nv_bfloat16", {bf16, 1}},
                                          {"nv_bfloat162", {bf16, 2}},
                                          {"unsigned", {u32, 1}},
                                          {"size_t", {u64, 1}},
                                          {"int8_t", {i8, 1}},
                                          {"uint8_t", {u8, 1}},
                                          {"int16_t", {i16, 1}},
                                          {"uint16_t", {u16, 1}},
                                          {"int32_t", {i32, 1}},
                                          {"uint32_t", {u32, 1}},
                                          {"int64_t", {i64, 1}},
                                          {"uint64_t", {u64, 1}}};
  const std::map<std::string, Scalar> vectors{{"char", i8},       {"uchar", u8},  {"short", i16},
                                              {"ushort", u16},    {"int", i32},   {"uint", u32},
                                              {"long", i64},      {"ulong", u64}, {"longlong", i64},
                                              {"ulonglong", u64}, {"float", f32}, {"double", f64}};
  for (const auto& [name, scalar] : vectors) {
    types[name] = {scalar, 1};
    for (Size lanes = 1; lanes <= 4; ++lanes) types[name + std::to_string(lanes)] = {scalar, lanes};
    types[name + "4_16a"] = types[name + "4_32a"] = {scalar, 4};
  }
  return types;
}

constexpr int fraction_bits(Scalar scalar) { return scalar == Scalar::f16 ? 10 : 7; }

constexpr bool has_sign(Scalar scalar) {
  using enum Scalar;
  return scalar == i8 || scalar == i16 || scalar == i32 || scalar == i64;
}

}  // namespace

std::optional<NumberType> number_type(const std::string& name) {
  static const std::map<std::string, NumberType> known = make_known_types();
  const auto found = known.find(name);
  return found != known.end() ? std::optional(found->second) : std::nullopt;
}

std::uint16_t narrow_real_bits(double value, Scalar scalar) {
  const int fraction = fraction_bits(scalar);
  const int bias = (1 << (14 - fraction)) - 1;
  const int exponent = value == 0 ? 1 - bias : std::max(std::ilogb(value), 1 - bias);
  // A significand that rounds up carries into the exponent.
  const long significand = std::lrint(std::ldexp(std::abs(value), fraction - exponent));
  const long magnitude = std::min((long{exponent + bias - 1} << fraction) + significand,
                                  long{2 * bias + 1} << fraction);
  return static_cast<std::uint16_t>((value < 0 ? 0x8000 : 0) + magnitude);
}

double narrow_real_value(std::uint16_t bits, Scalar scalar) {
  const int fraction = fraction_bits(scalar);
  const int bias = (1 << (14 - fraction)) - 1;
  const int exponent = (bits & 0x7FFF) >> fraction;
  const int rest = bits & ((1 << fraction) - 1);
  double magnitude = std::ldexp(exponent == 0 ? rest : rest + (1 << fraction),
                                std::max(exponent, 1) - bias - fraction);
  if (exponent == 2 * bias + 1) magnitude = rest == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

std::pair<double, double> range_of(Scalar scalar) {
  if (scalar == Scalar::boolean) return {0, 1};
  const int bits = static_cast<int>(size_of(scalar)) * 8 - (has_sign(scalar) ? 1 : 0);
  const double end = std::ldexp(1, std::min(bits, 53));
  return {has_sign(scalar) ? -end : 0, bits > 53 ? end : end - 1};
}

void append_scalar(std::vector<std::byte>& bytes, Scalar scalar, double value) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  if (scalar == Scalar::f64) {
    bits = std::bit_cast<std::uint64_t>(value);
  } else if (scalar == Scalar::f32) {
    bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  } else if (is_real(scalar)) {
    bits = narrow_real_bits(value, scalar);
  } else {
    bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
  }
  for (Size i = 0; i < size_of(scalar); ++i) bytes.push_back(static_cast<std::byte>(bits >> 8 * i));
}

double read_scalar(const std::byte* bytes, Scalar scalar) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, size_of(scalar));
  if (scalar == Scalar::f64) return std::bit_cast<double>(bits);
  if (scalar == Scalar::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (is_real(scalar)) return narrow_real_value(static_cast<std::uint16_t>(bits), scalar);
  if (!has_sign(scalar)) return static_cast<double>(bits);
  const Size unused = 64 - 8 * size_of(scalar);
  return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

}  // namespace syncscope
