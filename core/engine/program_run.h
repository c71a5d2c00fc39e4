#pragma once

#include <functional>
#include <stop_token>

#include "core/engine/output_relay.h"
#include "core/model/errors.h"
#include "core/model/order.h"
#include "core/os/process.h"
#include "core/trace/trace.h"

namespace syncscope {

/// The clock of a trace's times.
inline trace::Time trace_clock() { return std::chrono::steady_clock::now().time_since_epoch(); }

/// The exit status that a shell gives a program that it cannot start.
inline constexpr int kNotStarted = 127;

class StartError : public InputError {
 public:
  using InputError::InputError;
};

/// Starts the plan's command with the axes' values filled in. Throws StartError.
Process start_program(const AuditPlan& plan, const Coordinates& at, ProcessOptions options);

/// Relays its output until it has ended, and gives the time at which that was seen. Meanwhile it
/// asks `must_end` about every 10 ms, and returns early if it `may_run_on`.
trace::Time follow_program(Process& program, Attachment attachment, OutputRelay relay,
                           const std::function<bool()>& must_end,
                           const std::function<bool()>& may_run_on = {});

}  // namespace syncscope
