#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace syncscope {

/// CUB's sum. With no scratch memory it only says how much it needs.
cudaError_t cub_sum(void* scratch, std::size_t& scratch_bytes, const float* in, float* total,
                    std::size_t count, cudaStream_t stream);

/// c = a + b by CUB's transform. Before CUB 2.8, which has none, it gives cudaErrorNotSupported.
cudaError_t cub_add(const float* a, const float* b, float* c, std::size_t count,
                    cudaStream_t stream);

}  // namespace syncscope
