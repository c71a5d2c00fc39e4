#include "ui/models/follow_ups.h"

#include "core/sources/source.h"

namespace syncscope {
namespace {

Plan plan_to_revisit(Task task, const Run& run, const Point& point) {
  Plan plan = plan_of_case(run, point);
  plan.task = task;
  plan.device = run.start.device.id;
  plan.launch_limit = run.start.plan.launch_limit;
  plan.setup_limit = run.start.plan.setup_limit;
  return plan;
}

}  // namespace

Plan timeline_plan(const Run& run, const Point& point) {
  return plan_to_revisit(Task::timeline, run, point);
}

Plan explanation_plan(const Run& run, const Point& point) {
  Plan plan = plan_to_revisit(Task::explanation, run, point);
  plan.timers = {"calibrated"};
  plan.cache = point.cache;
  plan.explains = true;
  plan.reads_counters = run.start.plan.reads_counters;
  return plan;
}

bool is_explanation(const Run& run) { return run.task() == Task::explanation; }

Plan capture_plan(const Run& run, const KernelTotals& kernel) {
  const AuditPlan& given = run.start.plan.audit;
  Plan plan{.task = Task::profile, .audit = {.command = given.command, .folder = given.folder}};
  plan.device = run.start.plan.device;
  plan.audit.capture = {{kernel.full_name.empty() ? kernel.name : kernel.full_name},
                        given.capture.folder.empty() ? given.folder : given.capture.folder,
                        kernel.grid == "other" ? "" : kernel.grid};
  for (const auto& [axis, value] : kernel.at) plan.axes.push_back({axis, value.text()});
  return plan;
}

Plan kernel_explanation_plan(const Run& run, const KernelTotals& kernel) {
  Plan plan = capture_plan(run, kernel);
  plan.audit.replays = true;
  plan.audit.replayed = std::exchange(plan.audit.capture, {}).patterns;
  plan.explains = true;
  plan.reads_counters = run.start.plan.reads_counters;
  return plan;
}

Plan ceilings_plan(const Run& run) {
  return {.task = Task::ceilings, .device = run.start.device.id};
}

bool has_ceilings_for(const Run& other, const Run& run) {
  return other.task() == Task::ceilings && other.start.device.name == run.start.device.name &&
         other.start.machine.host == run.start.machine.host;
}

}  // namespace syncscope
