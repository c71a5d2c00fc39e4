#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <type_traits>

#include "tests/mocks/cuda/simulated_gpu.h"

namespace simulated {

cudaError_t runtime_call(const char* name, const void* arguments, const std::function<int()>& body);

/// A call of the runtime. Its body gives an error, or nothing.
cudaError_t call(const char* name, const auto& arguments, const auto& body) {
  return runtime_call(name, &arguments, [&]() -> int {
    if constexpr (std::is_void_v<decltype(body())>) {
      return body(), cudaSuccess;
    } else {
      return body();
    }
  });
}

/// Whether it will run, and is not captured.
bool enqueue(const Activity& activity, cudaStream_t stream);
void wait_for(cudaStream_t stream);
void wait_for_all();

}  // namespace simulated
