#pragma once

#include <cuda_runtime_api.h>

#include "core/device/array_math.h"

namespace syncscope {

// The first two wait for their kernels. Each gives CUDA's error, if there is one.

cudaError_t survey_on_gpu(const ArrayView& array, cudaStream_t stream, ArrayStats& stats);
cudaError_t compare_on_gpu(const ArrayView& actual, const ArrayView& expected,
                           const ComparisonRule& rule, cudaStream_t stream, Difference& difference);
void launch_transform(const ArrayView& from, const ArrayView& to, const Transform& how,
                      cudaStream_t stream);

}  // namespace syncscope
