#include "core/engine/replay_runner.h"

#include "core/device/watchdog.h"
#include "core/engine/explain_runner.h"
#include "core/engine/user_code_run.h"
#include "core/io/capture_file.h"

namespace syncscope {
namespace {

/// Each takes about a second.
constexpr std::size_t kMostExplainedKernels = 10;

/// Only where that could explain a difference, since starting the profiler takes a while.
bool needs_traced_time(const KernelChoice& choice, const Point& hot, const CheckedJob& checked) {
  const Duration alone = hot.summary.value_or(Summary{}).median;
  const Duration in_program = CaptureFile(choice.source.file).launch().in_program.value_or(alone);
  const Duration gap = std::chrono::abs(in_program - alone);
  return checked.launch_time < std::chrono::milliseconds(10) &&
         gap > std::max(0.05 * in_program, kDeviceDrift);
}

void replay_one(Rig& rig, const Subject& subject, const KernelChoice& choice) try {
  const Sampling sampling{.time_limit = std::chrono::milliseconds(10)};
  CheckedJob checked = rig.prepare_and_check(subject);
  const Point hot = rig.measure(checked, find_timer("calibrated"), sampling);
  checked.subject.cache = CacheMode::cold;
  Point cold = rig.measure(checked, find_timer("calibrated"), sampling);
  checked.subject.cache = CacheMode::hot;
  rig.emit(hot);
  rig.emit(std::move(cold));
  if (!needs_traced_time(choice, hot, checked)) return;
  refusal_from([&] {
    const auto tracer = rig.device().start_tracing(Tracing::work);
    rig.emit(rig.measure(checked, find_timer("cupti"), {.count = 7}, tracer.get()));
  });
} catch (const PointError& error) {
  rig.emit(point_without_time(subject, "calibrated", error));
  if (error.ends_run()) throw;
}

/// One like the program's, whose numbers for its GPUs may not be ours.
std::string device_named(Backend& backend, const std::string& name) {
  const Survey survey = backend.survey();
  const auto found = std::ranges::find(survey.devices, name, &DeviceInfo::name);
  return found != survey.devices.end() ? found->id : "";
}

void take_replay(trace::ReplayResult& result, const Run& run, std::size_t choice) {
  const auto workload = std::ranges::find(run.start.workloads, choice, &WorkloadInfo::choice);
  const std::string name = workload != run.start.workloads.end() ? workload->name : "";
  std::string& refusal = result.chosen.refusal;
  for (const Point& point : run.points) {
    if (point.workload != name) continue;
    if (!point.summary) {
      refusal = point.note;
    } else if (point.timer == "cupti") {
      result.traced = point.summary->median;
    } else {
      result.points.push_back(point);
    }
  }
  for (const TrialResult& seen : run.trial_results) {
    if (seen.workload != name || !seen.writes_nothing) continue;
    for (Point& point : result.points) point.note = "not verified, since it writes nothing";
  }
  for (const Explanation& explanation : run.explanations) {
    if (explanation.workload == name) result.explanation = explanation;
  }
  result.is_gpu_shared = std::ranges::count(run.findings, "shared-gpu", &Finding::id) > 0;
  if (refusal.empty() && result.points.size() < 2)
    refusal = run.finish.error.empty() ? "the profile was stopped" : run.finish.error;
}

}  // namespace

std::vector<trace::ReplayResult> replay_captures(Backend& backend, const Plan& profile,
                                                 const std::vector<trace::ChosenCapture>& chosen,
                                                 const std::stop_token& stop, const Emit& emit) {
  std::vector<trace::ReplayResult> results;
  Order order{{.explains = profile.explains, .reads_counters = profile.reads_counters}};
  for (const trace::ChosenCapture& one : chosen) {
    results.push_back({one});
    if (!one.capture) continue;
    if (order.plan.kernels.empty())
      order.plan.device = device_named(backend, one.capture->launch.device);
    order.plan.kernels.push_back({.source = {one.capture->file}});
  }
  order.explained_replays = profile.audit.replayed.empty() ? kMostExplainedKernels : chosen.size();
  Run run;
  if (!order.plan.kernels.empty() && !stop.stop_requested()) {
    run.finish = run_user_code(backend, order, stop, [&](Record record) {
      if (const auto* const progress = std::get_if<Progress>(&record);
          progress && progress->total > 0)
        emit(Progress{"Replaying kernels", progress->done, progress->total, {}, false, true});
      run.apply(std::move(record));
    });
  }
  for (std::size_t choice = 0; trace::ReplayResult & result : results) {
    if (result.chosen.capture) take_replay(result, run, choice++);
  }
  return results;
}

void run_replays(Rig& rig, const std::vector<Sweep>& sweeps, const Run& run, const Order& order) {
  for (std::size_t i = order.resume.value_or(0); i < sweeps.size(); ++i) {
    const Subject subject{*sweeps[i].workload, sweeps[i].cases.front()};
    rig.emit(Progress{"Replaying", i, sweeps.size()});
    const Watchdog::Step step(
        rig.watchdog(),
        StepStarted{.points = {blank_point(subject, "calibrated")}, .resume = i + 1});
    replay_one(rig, subject, order.plan.kernels.at(i));
  }
  if (!order.plan.explains) return;
  Run explained{.start = run.start};
  for (const Point& point : run.points) {
    if (point.summary && point.timer == "calibrated" && point.cache == CacheMode::hot &&
        explained.points.size() < order.explained_replays)
      explained.points.push_back(point);
  }
  run_explanations(rig, sweeps, explained);
}

}  // namespace syncscope
