#pragma once

#include "core/device/backend.h"
#include "core/engine/schedule.h"
#include "core/profile/replay_analysis.h"
#include "core/timers/rig.h"

namespace syncscope {

/// Times a profile's chosen captures in a child process, and explains them if the plan asks.
std::vector<trace::ReplayResult> replay_captures(Backend& backend, const Plan& profile,
                                                 const std::vector<trace::ChosenCapture>& chosen,
                                                 const std::stop_token& stop, const Emit& emit);

/// The child's side: each sweep is one capture.
void run_replays(Rig& rig, const std::vector<Sweep>& sweeps, const Run& run, const Order& order);

}  // namespace syncscope
