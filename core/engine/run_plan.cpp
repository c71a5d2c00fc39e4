#include "core/engine/run_plan.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "core/analysis/findings.h"
#include "core/engine/audit_runner.h"
#include "core/engine/child_run.h"
#include "core/engine/pitfall_runner.h"
#include "core/engine/sweep_runner.h"
#include "core/engine/trace_runner.h"
#include "core/experiments/link_check.h"

namespace syncscope {
namespace {

using Clock = std::chrono::steady_clock;

std::string date_now() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &utc))};
}

Duration launch_limit_of(const Plan& plan, const Conditions& conditions) {
  // A long kernel freezes the screen, and a watchdog may kill it.
  return plan.launch_limit.value_or(
      std::chrono::milliseconds(conditions.drives_display ? 250 : 2000));
}

bool crosses_the_link(const Sweep& sweep) { return sweep.workload->info().limit == Limit::link; }

FreshRunner fresh_runner(const Backend& backend, const std::stop_token& stop) {
  return [&backend, stop](const Plan& plan, const std::vector<std::string>& environment) {
    Run run;
    run_in_child({backend.child_command(), environment, std::chrono::seconds(60)}, {plan}, stop,
                 [&](Record record) { run.apply(std::move(record)); });
    return run;
  };
}

void measure_plan(Backend& backend, const Order& order, const std::stop_token& stop,
                  const Emit& emit) {
  const Plan& plan = order.plan;
  Startup startup;
  auto began = Clock::now();
  backend.start_driver();
  startup.driver = Clock::now() - began;
  const Survey survey = backend.survey();
  emit(survey);
  const DeviceInfo& info = choose_device(survey, plan.device);
  if (plan.task == Task::survey) return;
  if (plan.task == Task::audit) {
    if (plan.audit.command.empty()) throw InputError("command: name a program to audit.");
    emit(RunStarted{plan, survey.machine, info, date_now()});
    return run_audit(order, stop, emit);
  }
  const std::vector<Sweep> sweeps = schedule(plan, backend.catalogue(), info);

  const std::vector<Trial> trials = schedule_pitfalls(plan, info);

  RunStarted start{plan, survey.machine, info, date_now(), {}};
  for (const Sweep& sweep : sweeps) start.workloads.push_back(sweep.workload->info());
  emit(std::move(start));
  emit(Progress{.activity = "Starting " + info.name});

  began = Clock::now();
  const std::unique_ptr<Device> device = backend.open(info);
  Rig rig(*device, backend.catalogue(), emit, stop);
  startup.context = Clock::now() - began;
  const Conditions conditions = device->read_conditions();
  for (Finding& finding : condition_findings(conditions)) emit(std::move(finding));

  if (plan.task == Task::calibration || std::ranges::any_of(sweeps, crosses_the_link))
    check_link(rig);
  const Duration launch_limit = launch_limit_of(plan, conditions);
  if (plan.task == Task::timeline) return trace_sweeps(rig, sweeps, launch_limit);
  run_sweeps(rig, sweeps, plan, launch_limit);
  run_pitfalls(rig, trials, {startup, launch_limit, fresh_runner(backend, stop)});
}

}  // namespace

void run_plan(Backend& backend, const Order& order, const std::stop_token& stop, const Emit& emit) {
  const auto began = Clock::now();
  Run run;
  const Emit keep_and_emit = [&](Record record) {
    run.apply(record);
    // The analysis reads only summaries, so the samples need not be held twice.
    if (std::holds_alternative<Point>(record)) run.points.back().samples = std::vector<Duration>();
    emit(std::move(record));
  };
  RunFinished finish{.outcome = Outcome::completed};
  try {
    measure_plan(backend, order, stop, keep_and_emit);
  } catch (const InputError& error) {
    finish = {Outcome::rejected, error.what()};
  } catch (const PointError& error) {
    finish = error.status() == Status::cancelled ? RunFinished{Outcome::stopped}
                                                 : RunFinished{Outcome::failed, error.what()};
  } catch (const std::exception& error) {
    finish = {Outcome::failed, error.what()};
  }
  for (Finding& finding : analyse(run)) emit(std::move(finding));
  finish.wall_time = Clock::now() - began;
  emit(std::move(finish));
}

}  // namespace syncscope
