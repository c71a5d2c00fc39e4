#pragma once

#include <memory>
#include <string_view>

#include "core/device/device.h"

namespace syncscope {

/// Throws `unsupported` when CUPTI is missing, or another profiler has it.
std::unique_ptr<Tracer> start_cupti_tracer(Tracing tracing);

/// When the last holder ends, so does CUPTI, and launches are quick again. Null where CUPTI is
/// someone else's to end.
std::shared_ptr<Resource> hold_cupti();

/// By a tracer, or for counters.
bool is_cupti_held();

/// As hold_cupti, and meanwhile each cubin whose code is launched is shown once, however long ago
/// it was loaded. None is shown where CUPTI is someone else's.
using CubinReader = void (*)(std::string_view cubin);
std::shared_ptr<Resource> hold_cupti_showing_code(CubinReader reader);

}  // namespace syncscope
