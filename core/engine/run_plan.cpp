#include "core/engine/run_plan.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <future>

#include "core/analysis/findings.h"
#include "core/engine/audit_runner.h"
#include "core/engine/child_run.h"
#include "core/engine/own_run.h"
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

bool calls_libraries(const Sweep& sweep) { return sweep.workload->calls_libraries(); }

FreshRunner fresh_runner(const Backend& backend, const std::stop_token& stop) {
  return [&backend, stop](const Plan& plan, const std::vector<std::string>& environment) {
    Run run;
    run_in_child({backend.child_command(), environment, std::chrono::seconds(60)}, {plan}, stop,
                 [&](Record record) { run.apply(std::move(record)); });
    return run;
  };
}

void introduce(Rig& rig, const std::vector<Sweep>& sweeps) {
  std::vector<KernelListing> listed;
  std::vector<Finding> findings;
  for (const Sweep& sweep : sweeps) {
    sweep.workload->introduce(rig.device(), sweep.cases, [&](Record record) {
      if (auto* const finding = std::get_if<Finding>(&record))
        return findings.push_back(std::move(*finding));
      const auto* const listing = std::get_if<KernelListing>(&record);
      if (listing && std::ranges::count(listed, *listing) == 0)
        rig.emit(listed.emplace_back(*listing));
    });
  }
  for (Finding& finding : merged(std::move(findings))) rig.emit(std::move(finding));
}

std::optional<Finding> unread_sizes(const Plan& plan, const Space& space,
                                    const std::vector<Sweep>& sweeps) {
  const auto reads_size = [](const Sweep& sweep) {
    return sweep.cases.front().contains(kSizeAxis);
  };
  if ((plan.sizes.empty() && !space.has(kSizeAxis)) || sweeps.empty() ||
      std::ranges::any_of(sweeps, reads_size))
    return {};
  return Finding{"sizes-unused",
                 Severity::note,
                 "The sizes were not swept",
                 "Nothing reads n.",
                 "The other axes give every side of the work.",
                 "Leave the sizes out, or leave out an axis so that n stands for it."};
}

/// `run` is what has been emitted so far.
RunFinished measure_on(Backend& backend, const Order& order, RunStarted start, Startup startup,
                       const std::stop_token& stop, const Emit& emit, const Run& run) {
  const Plan& plan = order.plan;
  const DeviceInfo info = start.device;
  const Space space(plan);
  const bool is_users = runs_users_code(plan);
  Interpreter* const python = backend.interpreter();
  if (is_users)
    emit(Progress{.activity = order.resume > 0U ? "Starting a fresh process"
                              : python          ? "Importing"
                                                : "Compiling"});
  // It ends the process, which only a child can spare.
  const auto watchdog =
      is_users && order.resume ? std::make_unique<Watchdog>(emit, plan.setup_limit) : nullptr;
  // Compiling and opening the device each take about a second. Python's code keeps to its thread.
  auto scheduled =
      std::async(is_users && !python ? std::launch::async : std::launch::deferred, [&] {
        return schedule(
            {order, space, backend.catalogue(), info, stop, emit, python, watchdog.get()});
      });
  std::unique_ptr<Device> device = is_users ? backend.open(info) : nullptr;
  const std::vector<Sweep> sweeps = scheduled.get();
  const std::vector<Trial> trials = schedule_pitfalls(plan, info);
  if (!trials.empty() || plan.task == Task::calibration ||
      std::ranges::any_of(sweeps, calls_libraries))
    backend.name_libraries(start.device);
  for (const Sweep& sweep : sweeps) start.workloads.push_back(sweep.info);
  emit(std::move(start));
  emit(Progress{.activity = "Starting " + info.name});

  const auto began = Clock::now();
  if (!device) device = backend.open(info);
  const Conditions conditions = device->read_conditions();
  const Duration launch_limit = launch_limit_of(plan, conditions);
  if (watchdog) watchdog->limit_launches(launch_limit);
  Rig rig(*device, backend.catalogue(), emit, stop, watchdog.get());
  if (order.calibration) rig.reuse(*order.calibration);
  startup.context = Clock::now() - began;
  for (Finding& finding : condition_findings(conditions)) emit(std::move(finding));
  if (auto finding = unread_sizes(plan, space, sweeps)) emit(*std::move(finding));
  introduce(rig, sweeps);

  if (plan.task == Task::calibration || std::ranges::any_of(sweeps, crosses_the_link))
    check_link(rig);
  if (plan.task == Task::timeline) {
    trace_sweeps(rig, sweeps, launch_limit);
    return {Outcome::completed};
  }
  run_sweeps(rig, sweeps, run, launch_limit, order.resume.value_or(0));
  run_pitfalls(rig, trials, {startup, launch_limit, fresh_runner(backend, stop)});
  return {Outcome::completed};
}

void require_explainable(const Plan& plan) {
  if (!plan.explains && !plan.reads_counters)
    throw InputError("counters: it has no meaning without explain.");
  if (plan.explains && plan.task != Task::sweep && plan.task != Task::explanation &&
      !plan.runs_twice())
    throw InputError(
        "explain: only the kernels of a sweep, or those that a profile replays, can be explained.");
}

RunFinished measure_plan(Backend& backend, const Order& order, const std::stop_token& stop,
                         const Emit& emit, const Run& run) {
  const Plan& plan = order.plan;
  require_explainable(plan);
  if (runs_users_code(plan) && plan.task != Task::survey && !order.resume && !backend.interpreter())
    return run_own_kernels(backend, order, stop, emit);
  Startup startup;
  const auto began = Clock::now();
  backend.start_driver();
  startup.driver = Clock::now() - began;
  Survey survey = backend.survey();
  if (plan.task == Task::survey && plan.kernels.empty()) {
    for (DeviceInfo& device : survey.devices) backend.name_libraries(device);
  }
  emit(survey);
  RunStarted start{plan, survey.machine, choose_device(survey, plan.device), date_now()};
  if (plan.task == Task::survey) {
    const Space space(plan);
    for (const Source* source : sources_of(plan))
      source->list({order, space, backend.catalogue(), start.device, stop, emit});
    return {Outcome::completed};
  }
  if (plan.task == Task::audit) {
    return run_audit(backend, order, std::move(start), stop, emit);
  }
  return measure_on(backend, order, std::move(start), startup, stop, emit, run);
}

}  // namespace

void run_plan(Backend& backend, const Order& order, const std::stop_token& stop, const Emit& emit) {
  const auto began = Clock::now();
  Run run{.points = order.points};
  const Emit keep_and_emit = [&](Record record) {
    run.apply(record);
    // The analysis reads only summaries, so the samples need not be held twice.
    if (std::holds_alternative<Point>(record)) run.points.back().samples = std::vector<Duration>();
    emit(std::move(record));
  };
  RunFinished finish;
  try {
    finish = measure_plan(backend, order, stop, keep_and_emit, run);
  } catch (const InputError& error) {
    // A rejected run is not kept, and one that has started may have results.
    finish = {run.start.date.empty() ? Outcome::rejected : Outcome::failed, error.what()};
  } catch (const PointError& error) {
    finish = error.status() == Status::cancelled ? RunFinished{Outcome::stopped}
                                                 : RunFinished{Outcome::failed, error.what()};
  } catch (const std::exception& error) {
    finish = {Outcome::failed, error.what()};
  }
  // A child that runs users' kernels may have seen only part of the run.
  if (!order.resume) {
    std::vector<Finding> findings = analyse(run);
    for (const Source* source : sources_of(run.start.plan)) source->add_findings(run, findings);
    for (Finding& finding : merged(std::move(findings))) emit(std::move(finding));
  }
  finish.wall_time = Clock::now() - began;
  emit(std::move(finish));
}

}  // namespace syncscope
