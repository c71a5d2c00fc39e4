#include "core/model/scalar.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/model/element.h"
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

std::pair<double, double> range_of(Scalar scalar) {
  if (scalar == Scalar::boolean) return {0, 1};
  const int bits = static_cast<int>(size_of(scalar)) * 8 - (has_sign(scalar) ? 1 : 0);
  const double end = std::ldexp(1, std::min(bits, 53));
  return {has_sign(scalar) ? -end : 0, bits > 53 ? end : end - 1};
}

void append_scalar(std::vector<std::byte>& bytes, Scalar scalar, double value) {
  const std::int64_t whole = is_real(scalar) ? 0 : static_cast<std::int64_t>(value);
  bytes.resize(bytes.size() + size_of(scalar));
  store_element(&bytes[bytes.size() - size_of(scalar)], scalar, 0,
                {value, static_cast<std::uint64_t>(whole)});
}

double read_scalar(const std::byte* bytes, Scalar scalar) {
  return load_element(bytes, scalar, 0).value;
}

}  // namespace syncscope
