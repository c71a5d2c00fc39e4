#pragma once

#include <stop_token>

#include "core/device/backend.h"
#include "core/model/order.h"
#include "core/model/recording.h"

namespace syncscope {

/// Runs a plan on the calling thread. It never throws: the last record is always a RunFinished,
/// which says how the run ended.
void run_plan(Backend& backend, const Order& order, const std::stop_token& stop, const Emit& emit);

}  // namespace syncscope
