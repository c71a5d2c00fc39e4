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
#include "core/sources/cuda_file/launch_findings.h"
#include "core/sources/cuda_file/result_findings.h"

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

void list_sources(const Order& order, const DeviceInfo& device, const std::stop_token& stop,
                  const Emit& emit) {
  const std::vector<KernelChoice>& kernels = order.plan.kernels;
  for (auto kernel = kernels.begin(); kernel != kernels.end(); ++kernel) {
    const KernelSource& source = kernel->source;
    if (std::ranges::find(kernels, source, &KernelChoice::source) != kernel) continue;
    emit(compile_kernels(source, instances_asked_of(source, kernels), device.architecture,
                         order.files, stop)
             .listing);
  }
}

void describe_own_kernels(Rig& rig, const OwnWorkloads& own, const std::vector<Sweep>& sweeps) {
  std::vector<const KernelListing*> listed;
  std::vector<Finding> said;
  for (const auto& workload : own) {
    if (std::ranges::count(listed, &workload->listing()) == 0)
      rig.emit(*listed.emplace_back(&workload->listing()));
    const Size size = std::ranges::find(sweeps, workload.get(), &Sweep::workload)->sizes.back();
    for (const Finding& finding : launch_findings(*workload, rig.device(), size)) {
      if (std::ranges::count(said, finding) == 0) rig.emit(said.emplace_back(finding));
    }
  }
}

RunFinished measure_on(Backend& backend, const Order& order, RunStarted start, Startup startup,
                       const std::stop_token& stop, const Emit& emit) {
  const Plan& plan = order.plan;
  const DeviceInfo info = start.device;
  std::unique_ptr<Device> device;
  OwnWorkloads own;
  if (!plan.kernels.empty()) {
    emit(Progress{.activity = order.resume > 0U ? "Starting a fresh process" : "Compiling"});
    // Each of the two takes about a second.
    auto compiled =
        std::async(std::launch::async, [&] { return build_own_workloads(order, info, stop); });
    device = backend.open(info);
    own = compiled.get();
  }
  const std::vector<Sweep> sweeps = schedule(plan, backend.catalogue(), info, own);
  const std::vector<Trial> trials = schedule_pitfalls(plan, info);
  for (const Sweep& sweep : sweeps) start.workloads.push_back(sweep.workload->info());
  emit(std::move(start));
  emit(Progress{.activity = "Starting " + info.name});

  const auto began = Clock::now();
  if (!device) device = backend.open(info);
  const Conditions conditions = device->read_conditions();
  const Duration launch_limit = launch_limit_of(plan, conditions);
  const auto watchdog = own.empty() ? nullptr : std::make_unique<Watchdog>(launch_limit);
  Rig rig(*device, backend.catalogue(), emit, stop, watchdog.get());
  startup.context = Clock::now() - began;
  for (Finding& finding : condition_findings(conditions)) emit(std::move(finding));
  describe_own_kernels(rig, own, sweeps);

  if (plan.task == Task::calibration || std::ranges::any_of(sweeps, crosses_the_link))
    check_link(rig);
  if (plan.task == Task::timeline) {
    trace_sweeps(rig, sweeps, launch_limit);
    return {Outcome::completed};
  }
  RunFinished finish = run_sweeps(rig, sweeps, plan, launch_limit, order.resume);
  run_pitfalls(rig, trials, {startup, launch_limit, fresh_runner(backend, stop)});
  return finish;
}

RunFinished measure_plan(Backend& backend, const Order& order, const std::stop_token& stop,
                         const Emit& emit) {
  const Plan& plan = order.plan;
  if (!plan.kernels.empty() && plan.task != Task::survey) {
    if (!plan.pitfalls.empty() || (plan.task != Task::sweep && plan.task != Task::timeline))
      throw InputError("kernels: only a sweep or a timeline can have them.");
    if (!order.resume) return run_own_kernels(backend, order, stop, emit);
  }
  Startup startup;
  const auto began = Clock::now();
  backend.start_driver();
  startup.driver = Clock::now() - began;
  const Survey survey = backend.survey();
  emit(survey);
  RunStarted start{plan, survey.machine, choose_device(survey, plan.device), date_now()};
  if (plan.task == Task::survey) {
    list_sources(order, start.device, stop, emit);
  } else if (plan.task == Task::audit) {
    if (plan.audit.command.empty()) throw InputError("command: name a program to audit.");
    emit(std::move(start));
    run_audit(order, stop, emit);
  } else {
    return measure_on(backend, order, std::move(start), startup, stop, emit);
  }
  return {Outcome::completed};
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
  RunFinished finish;
  try {
    finish = measure_plan(backend, order, stop, keep_and_emit);
  } catch (const InputError& error) {
    finish = {Outcome::rejected, error.what()};
  } catch (const PointError& error) {
    finish = error.status() == Status::cancelled ? RunFinished{Outcome::stopped}
                                                 : RunFinished{Outcome::failed, error.what()};
  } catch (const std::exception& error) {
    finish = {Outcome::failed, error.what()};
  }
  // A child that runs users' kernels may have seen only part of the run.
  if (!order.resume) {
    std::vector<Finding> findings = analyse(run);
    add_own_findings(run, findings);
    for (Finding& finding : findings) emit(std::move(finding));
  }
  finish.wall_time = Clock::now() - began;
  emit(std::move(finish));
}

}  // namespace syncscope
