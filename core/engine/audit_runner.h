#pragma once

#include <stop_token>

#include "core/device/backend.h"
#include "core/model/order.h"
#include "core/model/recording.h"

namespace syncscope {

/// Runs the plan's program, for each value of its axes. Emits `start` once a program has started;
/// its output, and the report so far after each run; and in the end the last run's timeline. It has
/// failed unless each run ended well and was wholly recorded.
RunFinished run_audit(Backend& backend, const Order& order, RunStarted start,
                      const std::stop_token& stop, const Emit& emit);

}  // namespace syncscope
