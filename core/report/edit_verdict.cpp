#include "core/report/edit_verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/analysis/curves.h"
#include "core/analysis/user_code/check_summary.h"
#include "core/analysis/user_code/user_code_findings.h"
#include "core/model/kernel_names.h"

namespace syncscope {
namespace {

/// Null for what no edit changes: a built-in workload, or a captured launch itself.
const KernelChoice* editable_choice(const Run& run, const WorkloadInfo& workload) {
  const KernelChoice* const choice = choice_of(run, workload);
  return choice && !is_capture_file(choice->source.file) && !choice->from_main ? choice : nullptr;
}

std::vector<WorkloadInfo> editable_workloads(const Run& run) {
  std::vector<WorkloadInfo> all = run.start.workloads;
  std::erase_if(all, [&](const WorkloadInfo& one) { return !editable_choice(run, one); });
  return all;
}

bool is_clear_change(const Change& change) {
  return change.trend == Trend::slower || change.trend == Trend::faster;
}

/// Clear changes by the time that they cost or save, and then the longest cases.
std::vector<Change> changes_of_edit(const Run& before, const Run& after) {
  const std::map<Case, const Point*> earlier = fastest_true_points(before);
  std::vector<PointPair> pairs;
  for (const auto& [problem, point] : fastest_true_points(after)) {
    const auto same = earlier.find(problem);
    if (same != earlier.end() && same->second->timer == point->timer)
      pairs.push_back({{&before, same->second}, {&after, point}});
  }
  std::vector<Change> changes = judge_trends(pairs, kDefaultThreshold);
  for (Change& change : changes) change.title = abridged(after.workload(change.workload).title);
  std::ranges::stable_sort(changes, std::greater{}, [](const Change& change) {
    const Duration now = change.candidate.value_or(Duration{});
    return std::pair(is_clear_change(change),
                     is_clear_change(change)
                         ? std::chrono::abs(now - change.baseline.value_or(Duration{}))
                         : now);
  });
  return changes;
}

std::string at_problem(const Run& run, const Change& change) {
  const WorkloadInfo workload = run.workload(change.workload);
  const std::string place = format_case(workload, workload.shape_in(change.at));
  return place.empty() ? "" : " at " + place;
}

/// Of the workload that the first change is about.
const Change& longest_case(const std::vector<Change>& changes) {
  return *std::ranges::max_element(changes, {}, [&](const Change& change) {
    return std::pair(change.workload == changes.front().workload, change.candidate);
  });
}

/// A time of a few microseconds can be the same only so.
bool is_same_by_drift(const Change& change) {
  return change.trend == Trend::same && std::abs(change.ratio.value_or(1) - 1) > kDefaultThreshold;
}

/// On the cases that the sentence's own does not stand for.
std::string other_cases_sentence(const Run& run, const std::vector<Change>& changes, bool names) {
  const Change& first = changes.front();
  const auto opposite = std::ranges::find_if(changes, [&](const Change& other) {
    return is_clear_change(other) && other.trend != first.trend;
  });
  if (opposite != changes.end())
    return fmt::format("But {} is {}{}.", names ? opposite->title : "it", change_words(*opposite),
                       at_problem(run, *opposite));
  if (const Change& longest = longest_case(changes); longest.trend != first.trend)
    return fmt::format("It is {}{}.", longest.trend == Trend::same ? "unchanged" : "not clear",
                       at_problem(run, longest));
  const auto unclear = std::ranges::count(changes, Trend::ambiguous, &Change::trend);
  if (first.trend != Trend::same || unclear == 0) return {};
  return fmt::format("It is not clear in {}.", format_plural(unclear, "other case"));
}

void word_times(EditVerdict& verdict, const Run& after, const std::string& earlier) {
  const Change& first = verdict.changes.front();
  const bool names = editable_workloads(after).size() > 1;
  const std::string times =
      fmt::format("{} against {}{}.", format_duration(first.candidate.value_or(Duration{})),
                  format_duration(first.baseline.value_or(Duration{})), at_problem(after, first));
  const std::string whose = names ? first.title + " takes " : "";
  verdict.label = change_words(first);
  if (is_clear_change(first)) {
    verdict.tone = first.trend == Trend::slower ? Tone::bad : Tone::good;
    verdict.sentence = fmt::format(
        "{} than {}: {}", names ? first.title + " is " + verdict.label : capitalised(verdict.label),
        earlier, times);
  } else if (first.trend == Trend::same) {
    verdict.sentence = is_same_by_drift(first)
                           ? fmt::format("No change since {} beyond the timer's drift: {}{}",
                                         earlier, whose, times)
                           : fmt::format("The same speed as {}, within {}: {}{}", earlier,
                                         format_share(kDefaultThreshold), whose, times);
  } else {
    verdict.tone = Tone::doubtful;
    verdict.sentence =
        fmt::format("It is not clear whether the speed has changed since {}: {}{} {}.", earlier,
                    whose, times, capitalised(first.note));
  }
  verdict.sentence =
      join({verdict.sentence, other_cases_sentence(after, verdict.changes, names)}, " ");
  // It stands beside the longest case's time.
  if (longest_case(verdict.changes).trend != first.trend)
    verdict.label += first.has_size() ? " at " + format_count(first.size()) : " in part";
}

OutputVerdict outputs_of(const Run& run, const std::string& workload) {
  const auto is_wrong = [&](const Point& point) {
    return point.workload == workload && point.status == Status::wrong_result;
  };
  if (std::ranges::any_of(run.points, is_wrong)) return OutputVerdict::differ;
  const std::optional<CheckSummary> checks = summarize_checks(run, workload);
  if (!checks) return OutputVerdict::unchecked;
  for (const auto& [aspect, step] : checks->steps) {
    // A reference that cannot tell a stale result from a right one proves nothing either way.
    if (step->result == StepResult::failed)
      return aspect == Aspect::new_values ? OutputVerdict::unchecked : OutputVerdict::differ;
  }
  return OutputVerdict::match;
}

/// The workloads with one verdict on their outputs.
struct OutputGroup {
  std::vector<std::string> titles;
  std::set<std::string> references;
  bool was_so = true;  ///< All of them had that verdict before.

  std::string reference() const {
    return references.size() == 1 ? *references.begin() : "their references";
  }
};

std::map<OutputVerdict, OutputGroup> output_groups(const Run* before, const Run& after) {
  std::map<OutputVerdict, OutputGroup> groups;
  std::vector<WorkloadInfo> workloads = editable_workloads(after);
  // A reference is right by definition.
  std::erase_if(workloads, [&](const WorkloadInfo& one) {
    const KernelChoice& choice = *editable_choice(after, one);
    return choice.reference.empty() &&
           std::ranges::any_of(after.start.plan.kernels, [&](const KernelChoice& other) {
             return !other.reference.empty() && is_referred_to(choice, other.reference);
           });
  });
  for (const WorkloadInfo& workload : workloads) {
    const KernelChoice& choice = *editable_choice(after, workload);
    const OutputVerdict now = outputs_of(after, workload.name);
    OutputGroup& group = groups[now];
    group.titles.push_back(abridged(workload.title));
    if (!choice.capture.empty() || !choice.reference.empty())
      group.references.insert(choice.capture.empty() ? choice.reference : "the captured ones");
    group.was_so = group.was_so && before && outputs_of(*before, workload.name) == now;
  }
  return groups;
}

std::string word_outputs(EditVerdict& verdict, const Run* before, const Run& after) {
  const std::map<OutputVerdict, OutputGroup> groups = output_groups(before, after);
  const auto subject = [&](const OutputGroup& group) {
    return groups.size() == 1 &&
                   (group.titles.size() == 1 || !groups.contains(OutputVerdict::differ))
               ? std::string("The outputs")
               : "The outputs of " + format_list(group.titles);
  };
  std::vector<std::string> sentences;
  for (const auto& [outputs, group] : groups) {
    const char* const when = !before ? "" : group.was_so ? "still " : "now ";
    verdict.outputs = std::max(verdict.outputs, outputs);
    sentences.insert(
        sentences.begin(),
        outputs == OutputVerdict::unchecked
            ? fmt::format("{} were not checked{}.", subject(group),
                          group.references.empty() ? ", since there is no reference" : "")
            : fmt::format("{} {}{} {}.", subject(group), when,
                          outputs == OutputVerdict::match ? "match" : "differ from",
                          group.reference()));
  }
  if (verdict.outputs == OutputVerdict::match && groups.size() > 1)
    verdict.outputs = OutputVerdict::unchecked;
  return join(sentences, " ");
}

/// Empty if no case of the user's code failed.
std::string failure_of_edit(const Run& run, std::string& sentence) {
  const auto failed = std::ranges::find_if(run.points, [&](const Point& point) {
    return (point.status == Status::failed || point.status == Status::timeout) &&
           editable_choice(run, run.workload(point.workload));
  });
  const std::string& failure = failed != run.points.end() ? failed->note : run.finish.error;
  if (failure.empty()) return {};
  std::string why = failure.substr(0, failure.find('\n'));
  if (why.ends_with('.') || why.ends_with(':')) why.pop_back();
  if (failed == run.points.end()) {
    sentence = "The run failed: " + why + ".";
  } else {
    const WorkloadInfo workload = run.workload(failed->workload);
    sentence = fmt::format(
        "{}: {}.",
        join({abridged(workload.title) + " fails", format_case(workload, failed->at)}, " at "),
        why);
  }
  return failure;
}

}  // namespace

std::string change_words(const Change& change) {
  if (is_same_by_drift(change)) return "within drift";
  if (!is_clear_change(change)) return change.trend == Trend::same ? "same speed" : "not clear";
  const double ratio = change.ratio.value_or(0);
  if (ratio <= 0) return name_of(change.trend);
  const double factor = std::max(ratio, 1 / ratio);
  // Two digits would round a small change to none.
  return fmt::format("{}× {}", format_number(factor, factor < 1.2 ? 3 : 2), name_of(change.trend));
}

Case problem_of(const Run& run, const Case& one) {
  return {one.workload, run.workload(one.workload).problem_in(one.at), one.cache};
}

std::map<Case, const Point*> fastest_true_points(const Run& run) {
  std::map<Case, const Point*> fastest;
  for (const CurveSet& set : curve_sets(run)) {
    if (!set.truest() || !editable_choice(run, set.workload)) continue;
    for (const CurvePoint& reading : set.truest()->readings) {
      const Point*& best = fastest[problem_of(run, *reading.point)];
      if (!best || reading.time < best->summary.value_or(Summary{}).median) best = reading.point;
    }
  }
  return fastest;
}

bool has_edit_times(const Run& run) { return !fastest_true_points(run).empty(); }

bool covers_edit(const Run& before, const Run& after) {
  const std::map<Case, const Point*> earlier = fastest_true_points(before);
  return std::ranges::all_of(fastest_true_points(after),
                             [&](const auto& entry) { return earlier.contains(entry.first); });
}

std::optional<Duration> time_of_edit(const Run& run) {
  if (editable_workloads(run).size() != 1) return std::nullopt;
  std::optional<Duration> longest;
  for (const auto& [problem, point] : fastest_true_points(run))
    longest = std::max(longest.value_or(Duration{}), point->summary.value_or(Summary{}).median);
  return longest;
}

EditVerdict judge_edit(const Run* before, const Run& after, const std::string& earlier,
                       const Run* last) {
  EditVerdict verdict;
  if (before) verdict.changes = changes_of_edit(*before, after);
  if (!verdict.changes.empty()) {
    word_times(verdict, after, earlier);
  } else {
    verdict.label = has_edit_times(after) ? "not compared" : "no time";
    if (has_edit_times(after))
      verdict.sentence = "There is no earlier time of these cases to compare with.";
  }
  const std::string outputs = word_outputs(verdict, last ? last : before, after);
  std::string failure;
  verdict.failure = failure_of_edit(after, failure);
  const bool differ = verdict.outputs == OutputVerdict::differ;
  if (differ || !failure.empty()) {
    verdict.label = failure.empty() ? "wrong outputs" : "failed";
    verdict.tone = Tone::bad;
    // What went wrong leads, since a wrong kernel is often a fast one.
    verdict.sentence = join({failure, differ ? outputs : "", verdict.sentence}, " ");
  } else if (has_edit_times(after)) {
    verdict.sentence += " " + outputs;
  }
  return verdict;
}

}  // namespace syncscope
