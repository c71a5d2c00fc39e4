#pragma once

#include "core/analysis/comparison.h"

namespace syncscope {

enum class OutputVerdict { unchecked, match, differ };

/// What an edit of the user's code changed, between the run before it and the run after.
struct EditVerdict {
  /// For each workload and problem, its fastest configuration in each run, by the true time. The
  /// one that the sentence is about comes first, and then the larger changes.
  std::vector<Change> changes;
  OutputVerdict outputs = OutputVerdict::unchecked;
  std::string failure;   ///< Why a case has no time, unless it is that its outputs differ.
  std::string sentence;  ///< "1.3× slower than the last save: …. The outputs still match …."
  std::string label;     ///< The same in a few words: "1.3× slower".
  Tone tone = Tone::plain;
};

/// It judges times by the rules of `compare`, against `before`, which the sentence calls `earlier`:
/// "the last save". The outputs are "still" or "now" right by those of `last`, which may be a later
/// run that has no times. Both runs may be null.
EditVerdict judge_edit(const Run* before, const Run& after, const std::string& earlier,
                       const Run* last = nullptr);

/// The longest case of the user's code, in its fastest configuration. None if the run has several
/// such workloads, or no time.
std::optional<Duration> time_of_edit(const Run& run);

/// Whether a later edit can be compared with this run.
bool has_edit_times(const Run& run);

/// Whether it has a time for each case that has one after the edit.
bool covers_edit(const Run& before, const Run& after);

// For its charts.

/// "1.3× slower", "same speed" or "not clear".
std::string change_words(const Change& change);
/// A workload and its problem, whatever its configuration.
Case problem_of(const Run& run, const Case& one);
/// By problem. A captured original is left out, since no edit changes it.
std::map<Case, const Point*> fastest_true_points(const Run& run);

}  // namespace syncscope
