#include "core/engine/runners.h"

#include <algorithm>
#include <array>

#include "core/engine/program_captures.h"
#include "core/engine/program_runner.h"
#include "core/model/errors.h"
#include "core/sources/source.h"

namespace syncscope {
namespace {

void refuse_explain(const Plan& plan) {
  if (plan.explains)
    throw InputError(
        "explain: only the kernels of a sweep, or those that a profile replays, can be explained.");
}

void validate_sweep(const Plan& plan) {
  if (sources_of(plan).empty())
    throw InputError("workloads: name at least one, such as \"vector-add\".");
}

void validate_timeline(const Plan& plan) {
  refuse_explain(plan);
  validate_sweep(plan);
}

void validate_pitfalls(const Plan& plan) {
  refuse_explain(plan);
  if (plan.pitfalls.empty()) throw InputError("pitfalls: name at least one, or \"all\".");
}

void validate_audit(const Plan& plan) {
  refuse_explain(plan);
  if (plan.audit.capture != CaptureChoice{}) throw InputError("capture: only a profile captures.");
  if (!plan.audit.steps.empty() || plan.audit.delay != 0 || plan.audit.duration ||
      plan.audit.grouping)
    throw InputError("steps, delay, duration and by: only a profile takes them.");
  if (plan.audit.finds_races && plan.audit.requires_timers)
    throw InputError(
        "An audit of races checks no timers, so it cannot require any. Run a second audit for "
        "them.");
  validate_program(plan);
}

void validate_profile(const Plan& plan) {
  if (!plan.replays()) refuse_explain(plan);
  validate_program(plan);
  validate_capture(plan.audit.capture);
  if (plan.audit.finds_races) throw InputError("races: only an audit looks for them.");
  if (plan.audit.requires_timers || !plan.audit.ignored.empty())
    throw InputError(
        "profile: it judges no timers, so it takes neither ignore nor require_timers.");
}

void refuse_to_run(const Plan& plan) {
  throw InputError("task: a " + name_of(plan.task) + " can only be imported from a file.");
}

constexpr std::array<Runner, kJobs.size()> kRunners{
    {{Task::sweep, validate_sweep, run_measurements},
     {Task::bandwidth, refuse_explain, run_measurements},
     {Task::calibration, refuse_explain, run_measurements},
     {Task::pitfalls, validate_pitfalls, run_measurements},
     {Task::timeline, validate_timeline, run_timeline},
     {Task::ceilings, refuse_explain, run_measurements},
     {Task::audit, validate_audit, run_audit},
     {Task::survey, refuse_explain, run_survey},
     {Task::explanation, validate_sweep, run_measurements},
     {Task::profile, validate_profile, run_profile},
     {Task::kernel_table, refuse_to_run, nullptr}}};
static_assert(std::ranges::equal(kRunners, kJobs, {}, &Runner::task, &JobKind::task));

}  // namespace

const Runner& runner_for(Task task) { return kRunners.at(static_cast<std::size_t>(task)); }

}  // namespace syncscope
