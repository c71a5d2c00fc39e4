#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <type_traits>

#include "tests/mocks/cuda/simulated_gpu.h"

namespace simulated {

cudaError_t runtime_call(const char* name, const void* arguments, const std::function<int()>& body);

/// A body gives an error, or nothing.
int result_of(const auto& body) {
  if constexpr (std::is_void_v<decltype(body())>) {
    return body(), cudaSuccess;
  } else {
    return body();
  }
}

/// A call of the runtime.
cudaError_t call(const char* name, const auto& arguments, const auto& body) {
  return runtime_call(name, &arguments, [&] { return result_of(body); });
}

/// One that calls the driver's function of that name, with the same arguments.
cudaError_t call(const char* name, const char* drivers, const auto& arguments, const auto& body) {
  return call(name, arguments,
              [&] { return traced_call(drivers, &arguments, [&] { return result_of(body); }); });
}

/// Whether it will run, and is not captured.
bool enqueue(const Activity& activity, cudaStream_t stream);
void wait_for(cudaStream_t stream);
void wait_for_all();

}  // namespace simulated
