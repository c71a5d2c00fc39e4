#pragma once

#include "app/capture/capture_hooks.h"

namespace syncscope::recorder {

/// Loads the library that captures launches, if the profile asks for that. Null otherwise.
const capture::CaptureHooks* start_capturing(std::uint32_t (*site_of_launch)());

/// Whether this thread's CUDA calls are those of a capture, and not the program's.
bool& is_in_capture();

}  // namespace syncscope::recorder
