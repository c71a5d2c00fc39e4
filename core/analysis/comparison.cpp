#include "core/analysis/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include "core/analysis/diagnosis.h"
#include "core/analysis/profile_comparison.h"
#include "core/analysis/profiled_kernels.h"
#include "core/device/backend.h"
#include "core/findings/explanation_kinds.h"
#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

/// Tells a run from the others of its file that have its kind of points. Empty if there are none.
std::string label_among(std::span<const Run> runs, const Run& run) {
  const auto is_of_its_kind = [&](const Run& other) { return other.task() == run.task(); };
  if (std::ranges::count_if(runs, is_of_its_kind) < 2) return {};
  const auto is_alone_in = [&](const auto& field) {
    return std::ranges::count(runs, field(run), field) == 1;
  };
  if (is_alone_in([](const Run& one) { return one.start.device.name; }))
    return run.start.device.name;
  if (!run.name.empty() && is_alone_in([](const Run& one) { return one.name; })) return run.name;
  return fmt::format("run {}", &run - runs.data() + 1);
}

auto weight_of(const Change& change) {
  const bool is_decided = change.trend == Trend::slower || change.trend == Trend::faster;
  const double from_nothing = change.candidate > Duration::zero() ? HUGE_VAL : 0;
  if (change.is_detail)
    return std::tuple(
        false, false, false,
        std::abs((change.candidate.value_or(Duration{}) - change.baseline.value_or(Duration{}))
                     .count()));
  return std::tuple(true, change.trend == Trend::failed, is_decided,
                    change.ratio ? std::abs(std::log(*change.ratio)) : from_nothing);
}

std::string reason_without_time(const Point& point) {
  return join({name_of(point.status), point.note}, ": ");
}

/// Where both runs were explained.
std::string counted_cause(const PointPair& pair, Trend trend) {
  const Explanation* const before = pair.before.run->explanation_of(*pair.before.point);
  const Explanation* const after = pair.after.run->explanation_of(*pair.after.point);
  if (!before || !after || (trend != Trend::slower && trend != Trend::faster)) return {};
  const std::optional<Finding> why =
      trend == Trend::slower ? why_slower(*after, "the candidate", *before, "the baseline")
                             : why_slower(*before, "the baseline", *after, "the candidate");
  return why ? fill_in(kLimitDiffersNote, why->facts) : "";
}

/// A size that does not fit the memory or the launch limit says nothing against the code.
bool is_code_error(Status status) {
  return status == Status::failed || status == Status::wrong_result;
}

/// A launch that failed leaves no kernel in a profile, and would look like one that the program
/// dropped. Null for a profile with no warning, and for any other run.
const Finding* warning_of_profile(const Run& run) {
  const auto warning = std::ranges::find(run.findings, Severity::warning, &Finding::severity);
  const bool is_of_program = run.job().runs_program && run.job().lists_kernels;
  return is_of_program && warning != run.findings.end() ? &*warning : nullptr;
}

bool has_ended_well(const Run& run) { return run.early_end().empty() && !warning_of_profile(run); }

/// "is incomplete (stopped early)", for one of `runs` that did not end well.
std::string trouble_with(const Run& run, std::span<const Run> runs) {
  const std::string label = label_among(runs, run);
  if (const Finding* const warning = warning_of_profile(run); warning && run.early_end().empty())
    return fmt::format("failed ({})", join({label, warning->title}, ": "));
  std::string_view error = run.finish.error;
  if (error.ends_with('.')) error.remove_suffix(1);
  return fmt::format("is incomplete ({})",
                     join({label, run.early_end(), std::string(error)}, ": "));
}

/// The finished points of a stopped sweep are as good as any. A program's depend on how far it got.
bool was_only_stopped(const Run& run) {
  return !run.job().runs_program &&
         (run.finish.outcome == Outcome::stopped || run.finish.outcome == Outcome::running);
}

bool has_failed(const Run& run) { return !has_ended_well(run) && !was_only_stopped(run); }

/// As when a machine's driver is broken.
bool fell_back_to_cpu(const Run& run) {
  return !run.is_imported() && stands_in_for_gpu(run.start.device, run.start.plan.device);
}

class Comparer {
 public:
  Comparer(std::span<const Run> baseline, std::span<const Run> candidate, double threshold,
           PassRules rules)
      : baseline_(baseline),
        candidate_(candidate),
        result_{.threshold = threshold, .rules = rules} {}

  Comparison compare(Pairing pairing) {
    result_.warnings = machine_changes(baseline_, candidate_);
    review_runs(pairing);
    const std::vector<std::string> changes = work_changes(pairing);
    result_.work_changed = !changes.empty();
    add_profiles(pairing);
    for (const PointPair& pair : pairing.pairs) add(pair);
    for (const RunPoint& one : pairing.only_before) add_missing(one, Absence::from_candidate);
    for (const RunPoint& one : pairing.not_launched) add_missing(one, Absence::not_launched);
    for (const RunPoint& one : pairing.unclear) add_missing(one, Absence::unclear_name);
    for (const RunPoint& one : pairing.only_after) add_new(one);
    add_timed();
    std::ranges::stable_sort(result_.changes, std::greater{}, weight_of);
    std::ranges::copy(changes, std::back_inserter(result_.warnings));
    warn_of("Neither run has a time for {}.", untimed_);
    warn_of("Only the candidate launches {}.", new_kernels_);
    // Each run of a program that is swept gives its own.
    std::set<std::string> said;
    std::erase_if(result_.warnings,
                  [&](const std::string& one) { return !said.insert(one).second; });
    return std::move(result_);
  }

 private:
  void review_runs(const Pairing& pairing) {
    for (const Run& run : candidate_) {
      if (!has_ended_well(run))
        result_.failures.push_back("the candidate " + trouble_with(run, candidate_));
    }
    for (const Run& run : baseline_) {
      if (has_failed(run)) {
        result_.failures.push_back("the baseline " + trouble_with(run, baseline_));
      } else if (!has_ended_well(run)) {
        result_.warnings.push_back("The baseline " + trouble_with(run, baseline_) + ".");
      }
    }
    for (const auto& [side, ours, theirs] :
         {std::tuple{"candidate", &PointPair::after, &PointPair::before},
          {"baseline", &PointPair::before, &PointPair::after}}) {
      const auto missed_gpu = [one = ours, other = theirs](const PointPair& pair) {
        return fell_back_to_cpu(*(pair.*one).run) && (pair.*other).run->start.device.is_gpu;
      };
      if (std::ranges::any_of(pairing.pairs, missed_gpu))
        result_.failures.push_back(
            fmt::format("the {} found no GPU, and was measured on the CPU queue", side));
    }
  }

  /// Profiles are judged by their steps, which takes their kernels out of the pairing.
  void add_profiles(Pairing& pairing) {
    Renames renames;
    for (const PointPair& pair : pairing.pairs)
      renames.emplace(pair.before.point->workload, pair.after.point->workload);
    std::set<std::pair<const Run*, Coordinates>> judged;
    for (const auto& [before, after] : pair_profiled_runs(baseline_, candidate_)) {
      const std::size_t first = result_.changes.size();
      compare_profiles(before, after, renames, result_);
      for (Change& change : std::span(result_.changes).subspan(first)) {
        change.run = runs_of({{before.run}, {after.run}});
        if (!change.is_detail) doubt_if_failed(change, *before.run, *after.run);
      }
      judged.insert({{before.run, before.profile->at}, {after.run, after.profile->at}});
    }
    const auto is_judged = [&](const RunPoint& one) {
      return launches_of(one) > 0 && judged.contains({one.run, program_run_of(one)});
    };
    std::erase_if(pairing.pairs, [&](const PointPair& pair) {
      return is_judged(pair.before) && is_judged(pair.after);
    });
    for (std::vector<RunPoint>* lone :
         {&pairing.only_before, &pairing.only_after, &pairing.not_launched, &pairing.unclear})
      std::erase_if(*lone, is_judged);
  }

  /// Work that went wrong is often fast.
  static void doubt_if_failed(Change& change, const Run& before, const Run& after) {
    if (change.trend == Trend::slower || !(has_failed(before) || has_failed(after))) return;
    change.trend = Trend::ambiguous;
    change.note = fmt::format("the {} failed, so its time cannot be trusted",
                              has_failed(after) ? "candidate" : "baseline");
  }

  void warn_of(fmt::format_string<std::string> sentence, const std::set<std::string>& names) {
    if (!names.empty())
      result_.warnings.push_back(fmt::format(sentence, format_list({names.begin(), names.end()})));
  }

  void add_missing(const RunPoint& one, Absence absence, std::string why = {}) {
    if (!one.point->summary) return;
    ++result_.unmatched;
    const bool is_candidates = absence == Absence::from_baseline;
    result_.missing.push_back({Case(*one.point), one.point->timer,
                               label_among(is_candidates ? candidate_ : baseline_, *one.run),
                               std::move(why), absence, shown_name(one)});
  }

  void add_failure(const RunPoint& one, std::optional<Duration> before, std::string runs) {
    Change& change =
        result_.changes.emplace_back(Change{Case(*one.point), one.point->timer, before});
    change.trend = Trend::failed;
    change.note = reason_without_time(*one.point);
    change.run = std::move(runs);
    change.title = shown_name(one);
  }

  /// A point of the candidate for which the baseline has no time.
  void add_new(const RunPoint& one) {
    const Point& point = *one.point;
    if (is_code_error(point.status)) return add_failure(one, {}, label_among(candidate_, *one.run));
    if (is_failure(point.status))
      untimed_.insert(fmt::format("{} ({})",
                                  join({shown_name(one), format_coordinates(point.at)}, " "),
                                  name_of(point.status)));
    if (!point.summary) return;
    if (std::ranges::any_of(baseline_, was_only_stopped))
      return add_missing(one, Absence::from_baseline, "the baseline was stopped early");
    ++result_.unmatched;
    ++result_.added;
    if (launches_of(one) > 0)
      new_kernels_.insert(join({shown_name(one), format_coordinates(point.at)}, " at "));
  }

  std::string runs_of(const PointPair& pair) const {
    const std::string old_run = label_among(baseline_, *pair.before.run);
    const std::string new_run = label_among(candidate_, *pair.after.run);
    return old_run == new_run ? new_run : join({old_run, new_run}, " → ");
  }

  void add(const PointPair& pair) {
    const Point& a = *pair.before.point;
    const Point& b = *pair.after.point;
    if (a.summary && b.summary) {
      timed_.push_back(pair);
    } else if (a.summary && is_failure(b.status)) {
      add_failure(pair.after, a.summary->median, runs_of(pair));
    } else if (a.summary) {
      add_missing(pair.before,
                  is_profiled(pair.before) ? Absence::not_launched : Absence::from_candidate,
                  reason_without_time(b));
    } else if (b.summary && is_code_error(a.status)) {
      add_missing(pair.after, Absence::from_baseline, reason_without_time(a));
    } else {
      add_new(pair.after);
    }
  }

  void add_timed() {
    for (auto next = timed_.begin(); Change & change : judge_trends(timed_, result_.threshold)) {
      const PointPair& pair = *next++;
      const Point& a = *pair.before.point;
      const Point& b = *pair.after.point;
      doubt_if_failed(change, *pair.before.run, *pair.after.run);
      const std::string old_name =
          a.workload != b.workload && a.timer == b.timer ? shown_name(pair.before) : a.timer;
      change.note =
          join({change.note, pair.note, pair.is_renamed ? "compared with " + old_name : "",
                caveat_of(std::max(a.launch, b.launch)), counted_cause(pair, change.trend)},
               "; ");
      change.run = runs_of(pair);
      change.title = shown_name(pair.after);
      result_.changes.push_back(std::move(change));
    }
  }

  std::span<const Run> baseline_;
  std::span<const Run> candidate_;
  Comparison result_;
  std::vector<PointPair> timed_;
  std::set<std::string> untimed_;
  std::set<std::string> new_kernels_;
};

}  // namespace

std::size_t Comparison::count_of(Trend trend) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      changes, [&](const Change& change) { return change.trend == trend && !change.is_detail; }));
}

std::size_t Comparison::count_missing() const {
  return static_cast<std::size_t>(std::ranges::count_if(missing, [&](const MissingPoint& point) {
    return rules.is_strict || point.absence != Absence::not_launched;
  }));
}

std::vector<std::string> Comparison::objections() const {
  std::vector<std::string> all = failures;
  const auto add = [&](std::integral auto count, const char* of_one, const char* of_several) {
    if (count > 0)
      all.push_back(
          fmt::format("{} {}", format_plural(count, "point"), count == 1 ? of_one : of_several));
  };
  if (all.empty() && changes.empty()) return {"no point was compared"};
  add(count_of(Trend::failed), "failed", "failed");
  std::size_t slower = count_of(Trend::slower);
  for (const Change& change : changes) {
    if (change.timer != kStepTimer || change.trend != Trend::slower) continue;
    all.push_back(join({change.title, format_coordinates(change.at)}, " at ") + " is slower");
    --slower;
  }
  add(slower, "is slower", "are slower");
  if (!rules.allows_missing) add(count_missing(), "is missing", "are missing");
  if (!rules.is_strict) return all;
  add(count_of(Trend::ambiguous), "is ambiguous", "are ambiguous");
  if (work_changed) all.emplace_back("a launch configuration or a problem shape changed");
  return all;
}

Comparison compare(std::span<const Run> baseline, std::span<const Run> candidate, double threshold,
                   const Renames& renames, PassRules rules) {
  return Comparer(baseline, candidate, threshold, rules)
      .compare(pair_points(baseline, candidate, renames));
}

double threshold_setting(double percent) {
  if (percent >= 0 && percent <= 1000) return percent / 100;
  throw InputError(
      fmt::format("threshold: expected a percentage from 0 to 1000, and found {}.", percent));
}

}  // namespace syncscope
