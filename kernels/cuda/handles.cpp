#include "kernels/cuda/handles.h"

#include <fmt/format.h>

#include <limits>

#include "core/model/cuda_errors.h"
#include "core/model/errors.h"
#include "kernels/cuda/launch.h"

namespace syncscope {

void check(cudaError_t result, const char* call) {
  if (result == cudaSuccess) return;
  // Reading the last error clears it, so that the next point is not blamed. A sticky one stays, and
  // only a new process recovers from it.
  static_cast<void>(cudaGetLastError());
  Status status = Status::failed;
  if (result == cudaErrorMemoryAllocation) status = Status::out_of_memory;
  if (result == cudaErrorLaunchTimeout) status = Status::timeout;
  const bool is_for_other_gpu =
      result == cudaErrorUnsupportedPtxVersion || result == cudaErrorNoKernelImageForDevice;
  throw PointError(
      status,
      fmt::format("{} from {}: {}{}", cudaGetErrorName(result), call, cudaGetErrorString(result),
                  is_for_other_gpu ? " (if SyncScope was built on another machine, configure it "
                                     "with -DSYNCSCOPE_LOCAL_GPU=OFF)"
                                   : ""),
      is_sticky(result) ? PointError::Reach::device : PointError::Reach::point);
}

StreamHandle create_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  return StreamHandle(stream);
}

EventHandle create_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "cudaEventCreate");
  return EventHandle(event);
}

PoolHandle create_pool(int gpu) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = gpu;
  cudaMemPool_t created = nullptr;
  check(cudaMemPoolCreate(&created, &properties), "cudaMemPoolCreate");
  PoolHandle pool(created);
  std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(created, cudaMemPoolAttrReleaseThreshold, &kept),
        "cudaMemPoolSetAttribute");
  return pool;
}

DeviceMemory allocate_device_memory(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "cudaMalloc");
  return DeviceMemory(memory);
}

PinnedMemory allocate_pinned_memory(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "cudaMallocHost");
  return PinnedMemory(memory);
}

}  // namespace syncscope
