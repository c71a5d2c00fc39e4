#include <algorithm>

#include "core/model/element.h"
#include "kernels/workloads/cuda_kernels.h"
#include "kernels/workloads/families.h"
#include "kernels/workloads/linear_algebra.h"

namespace syncscope {
namespace {

WorkloadInfo cublas_info(const char* name, const char* title, const char* description,
                         Limit limit) {
  return {.name = name,
          .title = title,
          .family = "cuBLAS",
          .description = description,
          .size_unit = "matrix side",
          .limit = limit,
          .axes = matrix_axes(limit != Limit::memory)};
}

Recipe sgemv_recipe() {
  const Expect expect = [](const Inputs& in, Size row) {
    Sum sum;
    const Size columns = in.sides().columns;
    for (Size k = 0; k < columns; ++k) sum.add(in(0, row * columns + k) * in(1, k));
    return sum.expected();
  };
  const CpuKernel on_cpu = [](const Operands& o) {
    gemv_on_cpu(o.sides.rows, o.sides.columns, 1, o.array(0), o.array(1), 0, o.array(2));
  };
  return {.info = cublas_info("cublas-sgemv", "cuBLAS SGEMV", "y = A·x: a matrix times a vector.",
                              Limit::memory),
          .sizes = {16, 16 * kKi, 2 * kKi},
          .arrays =
              [=](Extent size) {
                const auto [m, n, unused] = size.sides;
                return std::vector<ArraySpec>{{capped_product(m, n), Pattern::floats},
                                              {n, Pattern::floats},
                                              {m, Pattern::poison, expect, 2 * n}};
              },
          .counts =
              [](Extent size) {
                return product_counts({size.sides.rows, 1, size.sides.columns}, 4, 2);
              },
          .stages = {{"Sgemv", {on_cpu, SYNCSCOPE_ON_CUDA(sgemv)}}}};
}

Recipe sger_recipe() {
  const Expect expect = [](const Inputs& in, Size i) {
    const Size columns = in.sides().columns;
    return sum_of(in(2, i), kSgerScale * in(0, i / columns) * in(1, i % columns));
  };
  const CpuKernel on_cpu = [](const Operands& o) {
    ger_on_cpu(o.sides.rows, o.sides.columns, kSgerScale, o.array(0), o.array(1), o.array(2));
  };
  return {.info = cublas_info("cublas-sger", "cuBLAS SGER",
                              "A += α·x·yᵀ: a rank-one update, in place.", Limit::memory),
          .sizes = {16, 16 * kKi, 2 * kKi},
          .arrays =
              [=](Extent size) {
                const auto [m, n, unused] = size.sides;
                return std::vector<ArraySpec>{{m, Pattern::floats},
                                              {n, Pattern::floats},
                                              {capped_product(m, n), Pattern::floats, expect, 3}};
              },
          .counts =
              [](Extent size) {
                const auto m = static_cast<double>(size.sides.rows);
                const auto n = static_cast<double>(size.sides.columns);
                return Counts{8 * m * n + 4 * (m + n), 2 * m * n};
              },
          .stages = {{"Sger", {on_cpu, SYNCSCOPE_ON_CUDA(sger)}}}};
}

void hgemm_on_cpu(const Operands& o) {
  const auto [m, n, k] = o.sides;
  const auto widened = [&](std::size_t array, Size cells) {
    std::vector<float> values(cells);
    std::transform(o.array<std::uint16_t>(array), o.array<std::uint16_t>(array) + cells,
                   values.begin(), [](std::uint16_t bits) {
                     return static_cast<float>(narrow_real_value(bits, Scalar::f16));
                   });
    return values;
  };
  std::vector<float> product(m * n);
  gemm_on_cpu(o.sides, widened(0, m * k).data(), widened(1, k * n).data(), product.data());
  std::ranges::transform(product, o.array<std::uint16_t>(2),
                         [](float value) { return narrow_real_bits(value, Scalar::f16); });
}

Recipe hgemm_recipe() {
  Recipe recipe = gemm_recipe(
      cublas_info(
          "cublas-hgemm", "cuBLAS HGEMM",
          "C = A·B on half-precision matrices, accumulated in single precision on Tensor Cores.",
          Limit::tensor_cores),
      {hgemm_on_cpu, SYNCSCOPE_ON_CUDA(hgemm)});
  recipe.arrays = [as_floats = recipe.arrays](Extent size) {
    std::vector<ArraySpec> arrays = as_floats(size);
    for (ArraySpec& array : arrays) {
      array.element = Element::f16;
      if (!array.expect) array.pattern = Pattern::halves;
    }
    return arrays;
  };
  recipe.counts = [](Extent size) { return product_counts(size.sides, 2, 2); };
  return recipe;
}

Expected expect_complex_product(const Inputs& in, Size index) {
  const auto [m, n, depth] = in.sides();
  const Size cell = index / 2;
  const Size part = index % 2;  // Real, then imaginary.
  Sum sum;
  for (Size k = 0; k < depth; ++k) {
    const Size a = 2 * (cell / n * depth + k);
    const Size b = 2 * (k * n + cell % n);
    sum.add(in(0, a) * in(1, b + part));
    sum.add((part == 0 ? -1 : 1) * in(0, a + 1) * in(1, b + 1 - part));
  }
  return sum.expected();
}

Recipe cgemm_recipe() {
  const CpuKernel on_cpu = [](const Operands& o) {
    cgemm_on_cpu(o.sides, o.array(0), o.array(1), o.array(2));
  };
  return {.info = cublas_info("cublas-cgemm", "cuBLAS CGEMM",
                              "C = A·B on single-precision complex matrices.", Limit::fp32),
          .sizes = {16, 4 * kKi, 256},
          .arrays =
              [](Extent size) {
                const auto [m, n, k] = size.sides;
                return std::vector<ArraySpec>{
                    {capped_product(2 * m, k), Pattern::floats},
                    {capped_product(2 * k, n), Pattern::floats},
                    {capped_product(2 * m, n), Pattern::poison, expect_complex_product, 4 * k}};
              },
          .counts = [](Extent size) { return product_counts(size.sides, 8, 8); },
          .stages = {{"Cgemm", {on_cpu, SYNCSCOPE_ON_CUDA(cgemm)}}}};
}

}  // namespace

std::vector<Recipe> cublas_recipes() {
  std::vector recipes{
      sgemv_recipe(),
      sger_recipe(),
      gemm_recipe(cublas_info("cublas-sgemm", "cuBLAS SGEMM", "C = A·B in full single precision.",
                              Limit::fp32),
                  {sgemm_on_cpu, SYNCSCOPE_ON_CUDA(sgemm)}),
      gemm_recipe(cublas_info("cublas-sgemm-tf32", "cuBLAS SGEMM, TF32",
                              "C = A·B on Tensor Cores, which keep ten bits of each input's "
                              "mantissa. GPUs before Ampere use full precision.",
                              Limit::tensor_cores),
                  {sgemm_on_cpu, SYNCSCOPE_ON_CUDA(sgemm_tf32)}),
      hgemm_recipe(),
      cgemm_recipe()};
  for (Recipe& recipe : recipes) recipe.calls_blas = true;
  return recipes;
}

}  // namespace syncscope
