#include <cub/device/device_reduce.cuh>
#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#endif

#include "benchmarks/gpu/peers.h"

namespace syncscope {

cudaError_t cub_sum(void* scratch, std::size_t& scratch_bytes, const float* in, float* total,
                    std::size_t count, cudaStream_t stream) {
  return cub::DeviceReduce::Sum(scratch, scratch_bytes, in, total, static_cast<int>(count), stream);
}

#if CUB_VERSION >= 200800
cudaError_t cub_add(const float* a, const float* b, float* c, std::size_t count,
                    cudaStream_t stream) {
  return cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), c, static_cast<int>(count),
                                         cuda::std::plus<float>(), stream);
}
#else
cudaError_t cub_add(const float*, const float*, float*, std::size_t, cudaStream_t) {
  return cudaErrorNotSupported;
}
#endif

}  // namespace syncscope
