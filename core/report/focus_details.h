#pragma once

#include "core/report/focus.h"
#include "core/report/source_marks.h"

namespace syncscope {

/// What there is to say of a focus.
struct FocusDetails {
  Properties times;                  ///< Of the one span, and of all in a step.
  Properties launch;                 ///< Of its kernel, or of its longest one.
  std::vector<AuditedTimer> timers;  ///< The first few that start on its line, in the last run.
  std::string full_name;
  bool has_several_kernels = false;
  std::vector<std::pair<std::string, Location>> stack;  ///< What all its work has, innermost first.
};

/// `shown` is the run, or a stretch of it.
FocusDetails describe_focus(const Run& shown, const trace::TimelineIndex* index,
                            const Focus& focus);

/// The spans of a focus in a window that are of its most telling kind, or a sample of them.
std::vector<trace::FoundSpan> instances_of(const trace::TimelineIndex& index, const Focus& focus,
                                           trace::Window window);

/// Null if that row has none.
const Explanation* explanation_of_kernel(const Run& run, const KernelTotals& kernel);

/// The findings at their lines, and for a profile each line's share of the GPU's time.
SourceNotes program_notes(const Run& shown);

/// The location by which a run knows a line of one of its files. None if it knows nothing of it.
std::optional<Location> location_of_line(const Run& shown, const std::string& file, int line);

}  // namespace syncscope
