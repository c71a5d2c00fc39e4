#pragma once

#include <functional>

#include "core/engine/live_follower.h"
#include "core/engine/runners.h"
#include "core/engine/trace_folder.h"
#include "core/trace/analysis.h"

namespace syncscope {

/// One run of a program that has ended, while its folder still exists.
struct RecordedRun {
  const Coordinates& at;
  const trace::Trace& trace;
  const std::filesystem::path& folder;
};

/// What a job asks of a program's trace. Only `analyse` is required.
struct TraceQuestion {
  trace::CallSites call_sites = trace::CallSites::few;
  std::function<trace::Analysis(const trace::Trace&)> analyse;
  bool takes_parts = false;  ///< See ProcessTrace::read_part.
  std::function<void()> before_running;
  std::function<void()> while_running;  ///< Called about every 10 ms.
  /// Gives what to ask of the traces in a folder while a window watches. The trace has no
  /// processes.
  std::function<LiveFollower::Question(const std::filesystem::path&, trace::Trace)> follow;
  /// With it, the program captures the launches that the plan wants.
  std::function<void(const RecordedRun&, trace::Analysis&)> use_captures;
  /// Adds what depends on all the runs so far.
  std::function<void(AuditReport&)> complete_report;
};

/// Throws InputError.
void validate_program(const Plan& plan);

/// Runs the plan's program, for each value of its axes. Emits `start` once a program has started;
/// its output, and the report so far after each run; and in the end the last run's timeline. It has
/// failed unless each run ended well and was wholly recorded.
RunFinished run_program_job(JobContext job, TraceQuestion question);

}  // namespace syncscope
