#pragma once

#include "kernels/workloads/output_check.h"

namespace syncscope {

// What the matrix workloads share. Matrices are stored by rows.

/// y = scale · A · x + keep · y
void gemv_on_cpu(Size rows, Size columns, float scale, const float* a, const float* x, float keep,
                 float* y);
/// A += scale · x · yᵀ
void ger_on_cpu(Size n, float scale, const float* x, const float* y, float* a);
/// C = A · B, along rows so that it vectorises.
void gemm_on_cpu(Size n, const float* a, const float* b, float* c);
/// The same for complex numbers, each a pair of floats.
void cgemm_on_cpu(Size n, const float* a, const float* b, float* c);

/// Element `index` of the product of the first two arrays.
Sum product_element(const Inputs& in, Size index);

/// C = A · B in single precision, on square matrices.
Recipe gemm_recipe(WorkloadInfo info, Kernel kernel);

}  // namespace syncscope
