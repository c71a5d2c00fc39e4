#pragma once

#include <memory>

#include "core/device/device.h"

namespace syncscope {

/// Throws `unsupported` when CUPTI is missing, or another profiler has it.
std::unique_ptr<Tracer> start_cupti_tracer(Tracing tracing);

}  // namespace syncscope
