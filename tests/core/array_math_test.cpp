#include <array>
#include <cmath>

#include "core/device/array_kernels.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

ArrayView view_of(std::vector<float>& values) {
  return {Scalar::f32, values.data(), values.size()};
}

Size wrong_values(std::vector<float> actual, std::vector<float> expected) {
  return ArrayKernels().compare(view_of(actual), view_of(expected), {.allowed = 1e-4}).wrong;
}

std::vector<float> transformed(std::vector<float> values, const Transform& how) {
  ArrayKernels().transform(view_of(values), view_of(values), how);
  return values;
}

TEST(ArrayMath, EveryHalfAndBfloatSurvivesARoundTrip) {
  for (const Scalar scalar : {Scalar::f16, Scalar::bf16}) {
    for (std::uint32_t bits = 0; bits <= 0xFFFF; ++bits) {
      const auto before = static_cast<std::uint16_t>(bits);
      const ElementValue element = load_element(&before, scalar, 0);
      std::uint16_t after = 0;
      store_element(&after, scalar, 0, element);
      ASSERT_TRUE(std::isnan(element.value) || after == before) << bits;
    }
  }
  const std::array<std::uint16_t, 3> known{0x3C00, 0x0001, 0xFBFF};
  EXPECT_EQ(load_element(known.data(), Scalar::f16, 0).value, 1);
  EXPECT_EQ(load_element(known.data(), Scalar::f16, 1).value, 0x1p-24);
  EXPECT_EQ(load_element(known.data(), Scalar::f16, 2).value, -65504);
}

TEST(ArrayMath, AnErrorCountsAgainstTheValueOrItsNeighbours) {
  EXPECT_EQ(wrong_values({1, 2e-5F, -1}, {1, 0, -1}), 0U);
  EXPECT_EQ(wrong_values({1e-9F, 2e-9F}, {1.1e-9F, 2e-9F}), 1U) << "no absolute tolerance";
  EXPECT_EQ(wrong_values({NAN, INFINITY, 1}, {NAN, INFINITY, 1}), 0U);
  EXPECT_EQ(wrong_values({NAN, 1, -INFINITY}, {1, NAN, INFINITY}), 3U);
}

TEST(ArrayMath, AHashTellsPlacesApartUnlessItIsUnordered) {
  std::vector<float> one{1, 2, 3};
  std::vector<float> other{2, 1, 3};
  const ArrayStats a = ArrayKernels().survey(view_of(one));
  const ArrayStats b = ArrayKernels().survey(view_of(other));
  EXPECT_NE(a.hash, b.hash);
  EXPECT_EQ(a.unordered_hash, b.unordered_hash);
}

TEST(ArrayMath, JitterKeepsSignsZerosAndBounds) {
  const std::vector<float> varied = transformed({0, 1, -1, 1}, {.jitter = 3});
  EXPECT_THAT(varied, ElementsAre(0, AllOf(testing::Ge(0.5), testing::Lt(1)),
                                  AllOf(testing::Le(-0.5), testing::Gt(-1)), varied[1]));
}

TEST(ArrayMath, ValuesAboveTf32KeepTheirOrderAndAllRoundDown) {
  constexpr float kStep = 0x1p-10F;
  const std::vector<float> moved = transformed(
      {0, 1, 1 + kStep / 8, 1 + kStep * 7 / 8, -1 - kStep / 2}, {.is_above_tf32 = true});
  EXPECT_THAT(moved,
              ElementsAre(0, 1, 1 + kStep * 9 / 32, 1 + kStep * 15 / 32, -1 - kStep * 3 / 8));
}

}  // namespace
}  // namespace syncscope
