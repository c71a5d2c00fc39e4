#pragma once

#include <cuda.h>

#include <optional>
#include <string>

#include "app/capture/capture_hooks.h"
#include "app/capture/driver_lock.h"
#include "app/capture/program_resources.h"

namespace syncscope::capture {

/// A launch or a graph's launch that is held, from its entry to its exit. Other threads stay out of
/// CUDA for as long as it lives.
class HeldCall {
 public:
  /// Waits for the GPU's queued work. Throws Refusal if the GPU cannot become idle just now.
  HeldCall(const RecorderHooks& recorder, DriverLock& driver_lock,
           const ProgramResources& resources, const CUpti_CallbackData& call);
  HeldCall(const HeldCall&) = delete;
  HeldCall& operator=(const HeldCall&) = delete;
  ~HeldCall() { resume(); }

  /// Waits for the current context's work. Throws Refusal if that fails or never ends.
  void drain() const;

  /// From now on the time is not the program's. The GPU is idle.
  void pause();
  /// `file` names the capture whose launch comes next.
  void resume(const std::string& file = {});

 private:
  const RecorderHooks& recorder_;
  DriverLock::Exclusive exclusive_;
  CUcontext context_;
  std::uint32_t correlation_;
  std::optional<std::int64_t> paused_at_;
};

}  // namespace syncscope::capture
