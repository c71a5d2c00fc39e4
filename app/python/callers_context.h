#pragma once

#include <optional>

#include "core/os/shared_library.h"

namespace syncscope {

/// Measuring makes a GPU's context current. This puts the caller's own back when it ends.
class CallersContext {
 public:
  CallersContext() {
    if (auto* const get = driver_.find<int(void**)>("cuCtxGetCurrent")) get(&context_);
  }
  CallersContext(const CallersContext&) = delete;
  CallersContext& operator=(const CallersContext&) = delete;

  ~CallersContext() {
    // With none before, the first GPU's stays: a framework may have started on it meanwhile.
    if (!context_ && current_gpu().value_or(0) == 0) return;
    if (auto* const set = driver_.find<int(void*)>("cuCtxSetCurrent")) set(context_);
  }

  std::optional<int> current_gpu() const {
    int gpu = 0;
    auto* const get = driver_.find<int(int*)>("cuCtxGetDevice");
    return get && get(&gpu) == 0 ? std::optional(gpu) : std::nullopt;
  }

 private:
  SharedLibrary driver_{"libcuda.so.1"};
  void* context_ = nullptr;
};

}  // namespace syncscope
