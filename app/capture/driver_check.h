#pragma once

#include <fmt/format.h>

#include <stdexcept>

#include "kernels/cuda/driver_calls.h"

/// Calls the driver, and throws a Refusal if that fails.
#define SYNCSCOPE_REQUIRE(function, ...) \
  ::syncscope::capture::require_success(SYNCSCOPE_DRIVER(function)(__VA_ARGS__), #function)

namespace syncscope::capture {

/// Why a launch cannot be captured, as the end of a sentence.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require_success(CUresult result, const char* call) {
  if (result == CUDA_SUCCESS) return;
  const char* name = nullptr;
  SYNCSCOPE_DRIVER(cuGetErrorName)(result, &name);
  throw Refusal(fmt::format("{} failed with {}", call, name ? name : "an unknown error"));
}

}  // namespace syncscope::capture
