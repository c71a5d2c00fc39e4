#pragma once

#include <filesystem>
#include <optional>

#include "app/capture/launch_call.h"
#include "app/capture/loaded_modules.h"
#include "app/capture/memory_saver.h"

namespace syncscope::capture {

/// Writes one launch to its file. Its context is current, and the GPU is idle in both calls. They
/// throw Refusal or InputError.
class LaunchSaver {
 public:
  /// Before the launch. `launch` has its symbol, its grid, its block and its index.
  LaunchSaver(CapturedLaunch launch, const LaunchCall& call, LoadedModules& modules,
              const ProgramResources& resources, MemoryMap map, const Staging& staging,
              const std::filesystem::path& file, Bytes limit);

  /// After it. Gives the file's size.
  Bytes finish();

 private:
  void describe_device();

  CapturedLaunch launch_;
  CaptureWriter file_;
  MemorySaver memory_;
};

}  // namespace syncscope::capture
