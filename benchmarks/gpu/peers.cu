#include <cub/device/device_reduce.cuh>

#include "benchmarks/gpu/peers.h"

namespace syncscope {

cudaError_t cub_sum(void* scratch, std::size_t& scratch_bytes, const float* in, float* total,
                    std::size_t count, cudaStream_t stream) {
  return cub::DeviceReduce::Sum(scratch, scratch_bytes, in, total, static_cast<int>(count), stream);
}

}  // namespace syncscope
