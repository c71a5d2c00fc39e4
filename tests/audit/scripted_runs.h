#pragma once

#include "core/model/recording.h"
#include "core/profile/profile_analysis.h"
#include "tests/audit/scripted_program.h"

namespace syncscope::trace {

/// The run that a profile of this trace would be.
inline syncscope::Run profiled_run(const Trace& trace) {
  Analysis analysis = profile_trace(trace);
  analysis.report.ending = "exited with status 0";
  return {.start = {.plan = {.task = Task::profile, .audit = {{"./main"}}},
                    .date = "2999-01-01T00:00:00Z"},
          .points = std::move(analysis.points),
          .timelines = {std::move(analysis.timeline)},
          .findings = std::move(analysis.findings),
          .finish = {Outcome::completed},
          .audit = std::move(analysis.report)};
}

/// Each step keeps the GPU busy for 800 µs and for its `head`, and then idle while line 30 works.
/// Step 20 also saves for 50 ms, at line 40.
inline ScriptedProgram training_loop(int steps, int head = 200, int host = 500) {
  ScriptedProgram program;
  for (int step = 0; step < steps; ++step) {
    program.push("forward").kernel("embed", 80, 10);
    for (int layer = 0; layer < 12; ++layer) program.kernel("attend", 20, 11).kernel("mix", 40, 12);
    program.pop().kernel("head", head, 13).wait().at(20).sampled(host, 30);
    if (step == 19) program.sampled(50'000, 40);
  }
  return program;
}

}  // namespace syncscope::trace
