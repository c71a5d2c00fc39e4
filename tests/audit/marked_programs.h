#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "core/model/finding.h"

namespace syncscope::trace {

inline const std::filesystem::path kAuditTests = SYNCSCOPE_SOURCE "/tests/audit";

/// A program is either one of the examples or one of the tests' own.
inline std::filesystem::path program_path(const std::filesystem::path& program) {
  const std::filesystem::path example = SYNCSCOPE_SOURCE "/resources/programs" / program;
  return exists(example) ? example : kAuditTests / "programs" / program;
}

/// The programs whose traces were recorded.
inline const std::vector<std::string> kMarkedPrograms{
    "right_cupy.py",    "right_events.cu",   "right_graph.cu",  "right_logging.cu",
    "right_overlap.cu", "right_polling.cu",  "right_scopes.cu", "right_streams.cu",
    "right_threads.cu", "right_training.py", "wrong_ending.cu", "wrong_six.cu",
    "wrong_torch.py",   "wrong_tuning.py",   "wrong_jax.py"};

inline constexpr std::string_view kProgramWithNoTimer = "right_logging.cu";

/// Those that also run on the simulated GPU. Each wrong one's twins are in the right one.
inline const std::vector<std::string> kTwinPrograms{"event_timers.cu",  "clock_timers.cu",
                                                    "python_timers.py", "triton.py",
                                                    "timed_work.cu",    "subtractions.py"};

/// "wrong_six.cu:20 timer-stopped-early" for each line that ends in a finding's id.
inline std::set<std::string> marks_in(const std::string& program) {
  std::set<std::string> marks;
  std::ifstream file(program_path(program));
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    for (const char* id :
         {"timer-stopped-early", "copy-billed-for-kernel", "first-call-timed", "launch-failed",
          "allocation-timed", "pageable-copy", "events-miss-work", "event-not-ready",
          "launch-cost-timed", "earlier-work-billed", "launch-missed-capture",
          "processor-time-read", "event-overwritten", "event-not-recorded", "wrong-count",
          "wrong-unit", "timed-work-missing", "timer-before-launch", "profiler-timed"}) {
      if (line.ends_with(id)) marks.insert(fmt::format("{}:{} {}", program, number, id));
    }
  }
  return marks;
}

inline std::set<std::string> marks_of(const std::vector<Finding>& findings) {
  std::set<std::string> marks;
  for (const Finding& finding : findings)
    marks.insert(finding.occurrence.value_or(Occurrence{}).location.text + " " + finding.id);
  return marks;
}

}  // namespace syncscope::trace
