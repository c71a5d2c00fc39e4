#include "core/analysis/user_code/check_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "core/findings/check_kinds.h"
#include "core/findings/make_finding.h"
#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

constexpr std::array kOtherInputs{Aspect::negated, Aspect::scaled_up, Aspect::scaled_down,
                                  Aspect::odd_size};

std::string aspect_phrase(Aspect aspect) {
  constexpr std::array kPhrases{
      "timed calls",         "new values in the same buffers", "new values in every input",
      "unchanged inputs",    "unchanged global settings",      "negated inputs",
      "inputs scaled by 64", "inputs scaled by 1/64",          "an odd size",
      "double precision"};
  static_assert(kPhrases.size() == kNames<Aspect>.size());
  return kPhrases.at(static_cast<std::size_t>(aspect));
}

std::optional<Fact> error_fact(std::optional<double> error) {
  return error ? std::optional(shown_as(*error, format_error(*error))) : std::nullopt;
}

Finding match_finding(const WorkloadInfo& workload, const CheckSummary& summary) {
  const OutputCheck worst = summary.least_exact ? *summary.least_exact : OutputCheck{};
  const bool has_double = summary.in_double.has_value();
  const ErrorsInDouble in_double = summary.in_double.value_or(ErrorsInDouble{});
  return make_finding(
      kOutputsMatch, "workload"_is(workload.title), "reference"_is(summary.reference),
      "sizes"_is(only_if(workload.axes.empty(), summary.cases)),
      "cases"_is(only_if(!workload.axes.empty(), summary.cases)),
      "random"_is(summary.has_random_outputs), "error"_is(error_fact(worst.error)),
      "tolerance"_is(error_fact(worst.tolerance)), "excused"_is(worst.error > worst.tolerance),
      "error_in_double"_is(error_fact(only_if(has_double, in_double.candidate))),
      "reference_error"_is(error_fact(only_if(has_double, in_double.reference))),
      "unchecked"_is(summary.list(StepResult::not_checked)),
      "checked"_is(summary.list(StepResult::passed)));
}

class FailedSteps {
 public:
  FailedSteps(const Run& run, const WorkloadInfo& workload, std::vector<Finding>& findings)
      : run_(run), workload_(workload), findings_(findings) {}

  /// False if no case failed it.
  bool add(Aspect aspect, KindWith<"workload", "reference", "detail", "case", "others"> kind) {
    const std::vector<const OutputCheck*> failed = failing({&aspect, 1});
    if (failed.empty()) return false;
    const OutputCheck& last = *failed.back();
    keep(last, make_finding(kind, "workload"_is(workload_.title), "reference"_is(last.reference),
                            "detail"_is(last.step(aspect, StepResult::failed)->note),
                            "case"_is(format_case(workload_, last.at)),
                            "others"_is(only_if(failed.size() > 1, failed.size() - 1))));
    return true;
  }

  void add_other_inputs() {
    const std::vector<const OutputCheck*> failed = failing(kOtherInputs);
    if (failed.empty()) return;
    const OutputCheck& last = *failed.back();
    const CheckStep& step =
        *last.step(*std::ranges::find_if(kOtherInputs, [&](Aspect one) { return last.fails(one); }),
                   StepResult::failed);
    keep(last, make_finding(kOtherInputsDiffer, "workload"_is(workload_.title),
                            "inputs"_is(failing_inputs(
                                run_, {workload_.name, workload_.configuration_in(last.at)})),
                            "case"_is(step.at.empty() ? format_case(workload_, last.at) : step.at),
                            "detail"_is(step.note)));
  }

 private:
  std::vector<const OutputCheck*> failing(std::span<const Aspect> aspects) const {
    std::vector<const OutputCheck*> failed;
    for (const OutputCheck& check : run_.checks) {
      if (check.workload == workload_.name &&
          std::ranges::any_of(aspects, [&](Aspect one) { return check.fails(one); }))
        failed.push_back(&check);
    }
    return failed;
  }

  void keep(const Case& one, Finding finding) {
    finding.subject = workload_.title;
    finding.seen_in = one;
    findings_.push_back(std::move(finding));
  }

  const Run& run_;
  const WorkloadInfo& workload_;
  std::vector<Finding>& findings_;
};

}  // namespace

std::string format_error(double error) {
  return error == 0 || error >= 0.01
             ? format_number(error, 2)
             : replaced_everywhere(fmt::format("{:.1e}", error), "e-0", "e-");
}

std::string CheckSummary::list(StepResult result) const {
  std::vector<std::string> phrases;
  for (const auto& [aspect, step] : steps) {
    if (step->result != result) continue;
    const bool has_reason = result == StepResult::not_checked && !step->note.empty();
    phrases.push_back(aspect_phrase(aspect) + (has_reason ? " (" + step->note + ")" : ""));
  }
  return join(phrases, result == StepResult::not_checked ? "; " : ", ");
}

std::optional<CheckSummary> summarize_checks(const Run& run, const std::string& workload) {
  const auto badness = [](const CheckStep& step) {
    return std::pair(step.result == StepResult::failed, step.result == StepResult::not_checked);
  };
  CheckSummary summary;
  for (const OutputCheck& check : run.checks) {
    if (check.workload != workload) continue;
    ++summary.cases;
    summary.reference = check.reference;
    summary.has_random_outputs = summary.has_random_outputs || !check.error;
    if (check.error && (!summary.least_exact || check.error > summary.least_exact->error))
      summary.least_exact = &check;
    if (check.in_double &&
        (!summary.in_double || check.in_double->candidate > summary.in_double->candidate))
      summary.in_double = check.in_double;
    for (const CheckStep& step : check.steps) {
      const CheckStep*& known = summary.steps[step.aspect];
      if (!known || badness(step) >= badness(*known)) known = &step;
    }
  }
  return summary.cases > 0 ? std::optional(summary) : std::nullopt;
}

std::string failing_inputs(const Run& run, const Case& candidate) {
  const WorkloadInfo workload = run.workload(candidate.workload);
  std::vector<std::string> phrases;
  for (const Aspect aspect : kOtherInputs) {
    if (std::ranges::any_of(run.checks, [&](const OutputCheck& check) {
          return check.workload == candidate.workload && check.fails(aspect) &&
                 workload.configuration_in(check.at) == candidate.at;
        }))
      phrases.push_back(aspect_phrase(aspect));
  }
  return format_list(phrases);
}

void add_check_findings(const Run& run, const WorkloadInfo& workload,
                        std::vector<Finding>& findings) {
  const std::optional<CheckSummary> summary = summarize_checks(run, workload.name);
  if (!summary) return;
  FailedSteps failed(run, workload, findings);
  const std::array has_failed{failed.add(Aspect::inputs_kept, kInputsChanged),
                              failed.add(Aspect::settings_kept, kSettingsChanged),
                              failed.add(Aspect::new_values, kReferenceProvesNothing)};
  failed.add_other_inputs();
  // A match is claimed only if every case that has a time was checked, and none failed.
  std::set<Coordinates> timed;
  for (const Point& point : run.points) {
    if (point.workload != workload.name) continue;
    if (is_failure(point.status)) return;
    if (point.summary) timed.insert(point.at);
  }
  if (std::ranges::count(has_failed, true) > 0 || timed.size() > summary->cases) return;
  findings.emplace_back(match_finding(workload, *summary)).subject = workload.title;
}

}  // namespace syncscope
