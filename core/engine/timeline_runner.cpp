#include "core/engine/timeline_runner.h"

#include "core/experiments/timeline_recorder.h"
#include "core/model/format.h"
#include "core/timers/launch_guard.h"

namespace syncscope {
namespace {

Timeline trace_launches(Rig& rig, const CheckedJob& checked) {
  const Subject& subject = checked.subject;
  const WorkloadInfo& workload = subject.workload.info();
  Stream& stream = checked.job->stream_or(rig.stream());
  const std::vector<std::string> stages = checked.job->stages();
  // Time for the profiler to start, and for its few launches.
  const Watchdog::Watch watch(rig.watchdog(), std::chrono::seconds(10) + checked.launch_time * 8);
  TimelineRecorder recorder(rig.device(), stream, [&] { checked.job->launch(stream); });
  const auto launch = [&] {
    throw_if_stopped(rig.stop());
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
      recorder.queue(stages[stage], stream, [&] { checked.job->launch_stage(stage, stream); });
    }
  };
  recorder.host_timer("naive", launch);
  recorder.synchronize(stream);
  recorder.host_timer("synced", [&] {
    launch();
    recorder.synchronize(stream);
  });
  recorder.event_timer("events", stream, launch);
  recorder.synchronize(stream);
  return recorder.finish(timeline_id({workload.name, subject.at}),
                         join({join({workload.title, format_case(workload, subject.at)}, " at "),
                               caveat_of(subject.workload.launch_of(subject.at))},
                              " · "));
}

}  // namespace

std::string timeline_id(const Case& one) {
  return join(
      {one.workload, one.has_size() ? std::to_string(one.size()) : "", format_parameters(one.at)},
      " ");
}

void trace_sweeps(Rig& rig, const std::vector<Sweep>& sweeps, Duration launch_limit) {
  for (const Sweep& sweep : sweeps) {
    LaunchGuard guard(rig, *sweep.workload, launch_limit);
    for (const Coordinates& at : sweep.cases) {
      const Subject subject{*sweep.workload, at};
      const Watchdog::Step step(rig.watchdog(),
                                StepStarted{.points = {blank_point(subject, "timeline")}});
      try {
        rig.emit(trace_launches(rig, guard.admit(subject)));
      } catch (const PointError& error) {
        rig.emit(point_without_time(subject, "timeline", error));
        if (error.ends_run()) throw;
      }
    }
  }
}

}  // namespace syncscope
