#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "core/model/finding.h"

namespace syncscope::audit {

inline const std::filesystem::path kAuditTests = SYNCSCOPE_SOURCE "/tests/audit";

/// The files in tests/audit/programs that are programs.
inline const std::vector<std::string> kMarkedPrograms{
    "right_cupy.py",    "right_events.cu",   "right_graph.cu",  "right_logging.cu",
    "right_overlap.cu", "right_polling.cu",  "right_scopes.cu", "right_streams.cu",
    "right_threads.cu", "right_training.py", "wrong_ending.cu", "wrong_six.cu",
    "wrong_torch.py"};

/// "wrong_six.cu:20 timer-stopped-early" for each line that ends in a finding's id.
inline std::set<std::string> marks_in(const std::string& program) {
  std::set<std::string> marks;
  std::ifstream file(kAuditTests / "programs" / program);
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    for (const char* id : {"timer-stopped-early", "copy-billed-for-kernel", "first-call-timed",
                           "launch-failed", "allocation-timed", "pageable-copy"}) {
      if (line.ends_with(id)) marks.insert(fmt::format("{}:{} {}", program, number, id));
    }
  }
  return marks;
}

inline std::set<std::string> marks_of(const std::vector<Finding>& findings) {
  std::set<std::string> marks;
  for (const Finding& finding : findings)
    marks.insert(finding.occurrence.value_or(Occurrence{}).place + " " + finding.id);
  return marks;
}

}  // namespace syncscope::audit
