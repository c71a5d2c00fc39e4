#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "kernels/fill.h"

namespace syncscope {

class Blas;

/// Throws a PointError with the error's name. A sticky error ends the run.
void check(cudaError_t result, const char* call);

/// Where a kernel is launched, and what it may need there.
struct CudaLaunch {
  CudaLaunch(Blas& library, unsigned threads) : blas(library), resident_threads(threads) {}
  CudaLaunch(const CudaLaunch&) = delete;
  CudaLaunch& operator=(const CudaLaunch&) = delete;
  virtual ~CudaLaunch() = default;

  /// A second stream that starts where this one now is.
  virtual cudaStream_t fork() = 0;
  /// Makes this stream wait for the second one.
  virtual void join() = 0;

  cudaStream_t stream = nullptr;
  Blas& blas;
  unsigned resident_threads;  ///< How many the whole GPU holds at once.
};

/// Shared between the host and the gate's kernel, in pinned memory.
struct GateFlags {
  std::uint32_t open;
  std::uint32_t timed_out;
};

void launch_gate(volatile GateFlags* flags, std::uint64_t timeout_ns, std::int64_t linger_cycles,
                 cudaStream_t stream);

/// The same for an obstacle's kernel.
struct ObstacleFlags {
  std::uint32_t stands;
  std::uint32_t may_leave;
  std::uint32_t gave_up;
};

/// More than any GPU's highest id of a multiprocessor.
inline constexpr unsigned kMostMultiprocessors = 1024;

/// Of an obstacle's blocks, on the device. All start at zero.
struct ObstacleCounts {
  unsigned arrived;
  unsigned staying;
  unsigned may_leave;
  unsigned on[kMostMultiprocessors];
};

void launch_obstacle(volatile ObstacleFlags* flags, ObstacleCounts* counts,
                     unsigned multiprocessors, unsigned threads_in_each, bool takes_whole_ones,
                     std::uint64_t timeout_ns, cudaStream_t stream);

}  // namespace syncscope
