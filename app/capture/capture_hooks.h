#pragma once

#include <cupti.h>

#include <cstdint>

// What the recorder and the library that captures launches give each other. The recorder loads that
// library only if a profile asks for captures.
namespace syncscope::capture {

struct RecorderHooks {
  std::int64_t (*now)() = nullptr;
  /// See wire::Pause.
  void (*write_pause)(std::int64_t start, std::uint32_t correlation, const char* file) = nullptr;
  /// The call site of the running launch, which its record then has too.
  std::uint32_t (*site_of_launch)() = nullptr;
  /// Nothing is recorded of the calling thread from now on. For threads of the capture's own.
  void (*ignore_thread)() = nullptr;
};

struct CaptureHooks {
  /// For each call of the driver, before any callback.
  void (*name_call)(CUpti_CallbackId id, const char* name) = nullptr;
  void (*on_call)(CUpti_CallbackId id, const CUpti_CallbackData& data) = nullptr;
  void (*on_resource)(CUpti_CallbackId id, const CUpti_ResourceData& data) = nullptr;
  /// A framework's pool has handed out a block of device memory.
  void (*on_pool_block)(std::uint64_t address, std::uint64_t bytes) = nullptr;
};

/// Null if it cannot start, which it has then said.
using StartCapturing = const CaptureHooks*(const RecorderHooks* recorder);
inline constexpr const char* kStartCapturing = "syncscope_start_capturing";

}  // namespace syncscope::capture
