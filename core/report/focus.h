#pragma once

#include "core/model/recording.h"
#include "core/report/profile_tree.h"
#include "core/timeline/span_search.h"

namespace syncscope {

/// The thing in a program that the user has picked, in the terms of every view that can show it.
struct Focus {
  std::string title;
  Location location;
  trace::SpanSet spans;
  std::vector<std::size_t> paths;  ///< Among the profile's, in order.
  std::vector<IdleCause> causes;
  std::optional<KernelTotals> kernel;    ///< The row of the kernels' table with most of its time.
  std::optional<trace::FoundSpan> span;  ///< One of its spans.
};

/// Makes a focus from what a view has. The index may be null.
class FocusMaker {
 public:
  /// `shown` is the run itself, or a stretch of it.
  FocusMaker(const Run& run, const Run& shown, const trace::TimelineIndex* index)
      : run_(run), shown_(shown), index_(index) {}

  Focus on_node(const ProfileNode& node, std::size_t loop = 0) const;
  Focus on_kernel(const KernelTotals& kernel) const;
  Focus on_span(const trace::FoundSpan& span) const;
  /// All that a line does: its timers, its calls, the work below it, and the idle time that it
  /// causes.
  Focus on_line(const Location& location) const;
  /// Only what the host does there, unless that is nothing.
  Focus on_host_at(const Location& location) const;

 private:
  using Wanted = std::function<bool(const SpanLabel&)>;
  Focus completed(Focus focus, const Wanted& wanted) const;
  std::vector<IdleCause> causes_at(const Location& location) const;
  const KernelTotals* kernel_of(const SpanLabel& label) const;

  const Run& run_;
  const Run& shown_;
  const trace::TimelineIndex* index_;
};

/// The rows of the nodes that lead to the one which is most like the focus. Empty if none has any
/// of it.
std::vector<std::size_t> branch_to(const ProfileNode& root, const ProfileSteps& steps,
                                   const Focus& focus);

bool is_same_row(const KernelTotals& a, const KernelTotals& b);
bool is_same_cause(const IdleCause& a, const IdleCause& b);

}  // namespace syncscope
