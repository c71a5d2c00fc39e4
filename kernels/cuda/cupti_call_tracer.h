#pragma once

#include <memory>

#include "core/device/device.h"

namespace syncscope {

/// For Tracing::calls. It uses only CUPTI's callbacks, which hardly slow later launches, so CUPTI
/// is left ready for the next one. Null if CUPTI has another subscriber.
std::unique_ptr<Tracer> start_cupti_call_tracer();

}  // namespace syncscope
