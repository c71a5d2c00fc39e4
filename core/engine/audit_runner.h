#pragma once

#include <stop_token>

#include "core/model/order.h"
#include "core/model/recording.h"

namespace syncscope {

/// Runs the plan's program, and emits its output, the findings, a timeline and the report.
void run_audit(const Order& order, const std::stop_token& stop, const Emit& emit);

}  // namespace syncscope
