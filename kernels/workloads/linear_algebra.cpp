#include "kernels/workloads/linear_algebra.h"

#include <algorithm>
#include <numeric>

namespace syncscope {

void gemv_on_cpu(Size rows, Size columns, float scale, const float* a, const float* x, float keep,
                 float* y) {
  for (Size row = 0; row < rows; ++row) {
    const float dot = std::transform_reduce(x, x + columns, a + row * columns, 0.0F);
    y[row] = scale * dot + (keep == 0 ? 0 : keep * y[row]);
  }
}

void ger_on_cpu(Size n, float scale, const float* x, const float* y, float* a) {
  for (Size row = 0; row < n; ++row) {
    const float factor = scale * x[row];
    for (Size column = 0; column < n; ++column) a[row * n + column] += factor * y[column];
  }
}

void gemm_on_cpu(Size n, const float* a, const float* b, float* c) {
  std::fill_n(c, n * n, 0.0F);
  for (Size row = 0; row < n; ++row) {
    for (Size k = 0; k < n; ++k) {
      const float factor = a[row * n + k];
      for (Size column = 0; column < n; ++column) c[row * n + column] += factor * b[k * n + column];
    }
  }
}

void cgemm_on_cpu(Size n, const float* a, const float* b, float* c) {
  std::fill_n(c, 2 * n * n, 0.0F);
  for (Size row = 0; row < n; ++row) {
    for (Size k = 0; k < n; ++k) {
      const float real = a[2 * (row * n + k)];
      const float imaginary = a[2 * (row * n + k) + 1];
      for (Size column = 0; column < n; ++column) {
        const float* const from = b + 2 * (k * n + column);
        float* const to = c + 2 * (row * n + column);
        to[0] += real * from[0] - imaginary * from[1];
        to[1] += real * from[1] + imaginary * from[0];
      }
    }
  }
}

Sum product_element(const Inputs& in, Size index) {
  const Size n = in.size();
  Sum sum;
  for (Size k = 0; k < n; ++k) sum.add(in(0, index / n * n + k) * in(1, k * n + index % n));
  return sum;
}

Recipe gemm_recipe(WorkloadInfo info, Kernel kernel) {
  const Expect exact = [](const Inputs& in, Size i) { return product_element(in, i).expected(); };
  const Expect ten_bit = [](const Inputs& in, Size i) {
    return product_element(in, i).expected(kTenBitRounding);
  };
  const Expect expect = info.limit == Limit::tensor_cores ? ten_bit : exact;
  info.size_unit = "matrix side";
  return {.info = std::move(info),
          .sizes = {16, 8 * kKi, 256},
          .arrays =
              [=](Size n) {
                const Size cells = capped_product(n, n);
                return std::vector<ArraySpec>{{cells, Pattern::floats},
                                              {cells, Pattern::floats},
                                              {cells, Pattern::poison, expect, 2 * n}};
              },
          .counts =
              [](double n) {
                return Counts{12 * n * n, 2 * n * n * n};
              },
          .stages = {{"gemm", kernel}}};
}

}  // namespace syncscope
