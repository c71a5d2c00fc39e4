#include <algorithm>
#include <future>

#include "core/analysis/conclude.h"
#include "core/engine/child_run.h"
#include "core/engine/condition_findings.h"
#include "core/engine/pitfall_runner.h"
#include "core/engine/replay_runner.h"
#include "core/engine/runners.h"
#include "core/engine/sweep_runner.h"
#include "core/engine/timeline_runner.h"
#include "core/experiments/link_check.h"
#include "core/findings/make_finding.h"
#include "core/findings/run_kinds.h"

namespace syncscope {
namespace {

using Clock = std::chrono::steady_clock;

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
  return make_finding(kSizesUnused);
}

struct Schedule {
  const std::vector<Sweep>& sweeps;
  const std::vector<Experiment>& experiments;
  Duration launch_limit;
};

/// Opens the device and loads the plan's workloads, for `measure`.
RunFinished measure_on(JobContext& job, const std::function<void(Rig&, const Schedule&)>& measure) {
  Backend& backend = job.backend;
  const Order& order = job.order;
  RunStarted& start = job.start;
  const std::stop_token& stop = job.stop;
  const Emit& emit = job.emit;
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
  const auto watchdog = is_users && order.resume
                            ? std::make_unique<Watchdog>(emit, plan.setup_limit, order.fragile)
                            : nullptr;
  // Compiling and opening the device each take about a second. Python's code keeps to its thread.
  auto scheduled =
      std::async(is_users && !python ? std::launch::async : std::launch::deferred, [&] {
        return schedule(
            {order, space, backend.catalogue(), info, stop, emit, python, watchdog.get()});
      });
  std::unique_ptr<Device> device = is_users ? backend.open(info) : nullptr;
  const std::vector<Sweep> sweeps = scheduled.get();
  const std::vector<Experiment> experiments = schedule_pitfalls(plan, info);
  if (!experiments.empty() || plan.job().surveys_device ||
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
  job.startup.context = Clock::now() - began;
  for (Finding& finding : condition_findings(conditions)) emit(std::move(finding));
  if (auto finding = unread_sizes(plan, space, sweeps)) emit(*std::move(finding));
  introduce(rig, sweeps);

  if (plan.job().surveys_device || std::ranges::any_of(sweeps, crosses_the_link)) check_link(rig);
  measure(rig, {sweeps, experiments, launch_limit});
  return {Outcome::completed};
}

}  // namespace

RunFinished run_measurements(JobContext job) {
  return measure_on(job, [&](Rig& rig, const Schedule& scheduled) {
    if (job.order.explained_replays) return run_replays(rig, scheduled.sweeps, job.run, job.order);
    run_sweeps(rig, scheduled.sweeps, job.run, scheduled.launch_limit,
               job.order.resume.value_or(0));
    run_pitfalls(rig, scheduled.experiments,
                 {job.startup, scheduled.launch_limit, fresh_runner(job.backend, job.stop)});
  });
}

RunFinished run_timeline(JobContext job) {
  return measure_on(job, [](Rig& rig, const Schedule& scheduled) {
    trace_sweeps(rig, scheduled.sweeps, scheduled.launch_limit);
  });
}

}  // namespace syncscope
