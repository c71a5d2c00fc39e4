#pragma once

#include "core/audit/source_reading.h"
#include "core/model/timeline.h"
#include "core/races/conflicts.h"
#include "core/trace/callers.h"

namespace syncscope::races {

/// Names a program's actions as its author knows them.
class ActionNames {
 public:
  explicit ActionNames(const Program& program) : program_(program), locations_(program.process()) {}

  /// A graph's node is at the line that launches the graph, or else at the one that was captured.
  trace::SiteId site_of(const ProgramAction& action, bool as_captured = false) const;
  const Location& location_of(const ProgramAction& action, bool as_captured = false) {
    return locations_.of(site_of(action, as_captured));
  }
  /// "the copy", "kernel scale"
  std::string name_of(const ProgramAction& action) const;
  /// "a pinned buffer of 256 KiB (allocated at main.cu:12)"
  std::string buffer_of(const wire::Access& access);

 private:
  const Program& program_;
  trace::CallingLocations locations_;
};

struct RaceFinding {
  Finding finding;
  Conflict first;
  std::string earlier_action;  ///< "The copy writes"
  std::string later_action;
};

/// One for each kind and pair of source lines, in the order of their first races.
std::vector<RaceFinding> race_findings(const trace::Trace& trace, const Program& program,
                                       const std::vector<Conflict>& races);

}  // namespace syncscope::races
