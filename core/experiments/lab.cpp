#include "core/experiments/lab.h"

#include <algorithm>

#include "core/model/format.h"
#include "core/report/load_report.h"
#include "core/statistics/statistics.h"
#include "core/timers/launch_guard.h"
#include "core/timers/sampler.h"

namespace syncscope {

Subject Lab::subject(std::string_view workload, Size size, Coordinates settings) const {
  settings[kSizeAxis] = size;
  return {rig_.catalogue().find(workload), std::move(settings)};
}

CheckedJob Lab::job(const Subject& subject) {
  return LaunchGuard(rig_, subject.workload, services_.launch_limit).admit(subject);
}

CheckedJob Lab::grow(const Subject& subject, const std::function<bool(const CheckedJob&)>& enough) {
  LaunchGuard guard(rig_, subject.workload, services_.launch_limit / 10);
  auto checked = std::make_unique<CheckedJob>(job(subject));
  const auto is_enough = [&] {
    // One launch that was interrupted would end the search at too small a size.
    for (int again = 0; again < 2; ++again)
      checked->launch_time = std::min(checked->launch_time, rig_.launch_once(*checked->job));
    return enough(*checked);
  };
  for (Subject larger = subject; !is_enough();) {
    larger.at[kSizeAxis] = larger.size() * 2;
    try {
      checked = std::make_unique<CheckedJob>(guard.admit(larger));
    } catch (const PointError& error) {
      if (error.status() != Status::out_of_memory && error.status() != Status::timeout) throw;
      break;
    }
  }
  return std::move(*checked);
}

Point Lab::measure(const CheckedJob& checked, std::string_view timer, const Sampling& sampling,
                   Tracer* tracer) {
  Point point = rig_.measure(checked, find_timer(timer), sampling, tracer);
  point.note = join({"for " + pitfall_, point.note}, "; ");
  rig_.emit(point);
  return point;
}

Point Lab::measure_truly(const CheckedJob& checked) {
  for (const char* timer : {"calibrated", "gated"}) {
    try {
      return measure(checked, timer);
    } catch (const PointError& error) {
      if (error.status() != Status::unsupported) throw;
    }
  }
  return measure(checked, "events");
}

Point Lab::measure_sustained(const CheckedJob& checked, const std::string& name) {
  Run soaked;
  Point point = rig_.measure_sustained(checked, Sampling{}, [&](Record record) {
    soaked.apply(std::move(record));
    for (Chart& chart : soak_charts({&soaked.soaks.back()}, {name})) show(std::move(chart));
  });
  point.note = join({"for " + pitfall_, point.note}, "; ");
  rig_.emit(point);
  return point;
}

Summary Lab::sample(const std::string& label, Size size, const std::function<Duration()>& read,
                    Duration tick) {
  return report(
      label, size,
      take_samples({.device = device(), .read = read, .tick = tick}, {}, rig_.stop()).values, tick);
}

Summary Lab::report(const std::string& label, Size size, std::vector<Duration> samples,
                    Duration tick, std::string note) {
  Point point{{pitfall_, at_size(size)}, label, Status::ok, std::move(note)};
  point.samples = std::move(samples);
  point.tick = tick;
  const Summary summary = point.summary.emplace(summarize(point));
  rig_.emit(std::move(point));
  return summary;
}

void Lab::show(Chart chart) const {
  chart.id = pitfall_ + "/" + chart.id;
  rig_.emit(std::move(chart));
}

std::vector<Point> Lab::probe(const std::string& note, int variant,
                              const std::vector<std::string>& environment) {
  Plan plan{
      .task = Task::pitfalls, .device = device().info().id, .pitfalls = {{pitfall_, parameters_}}};
  plan.pitfalls[0].parameters[kProbeParameter] = variant;
  Run run = services_.run_fresh(plan, environment);
  throw_if_stopped(rig_.stop());
  if (run.finish.outcome != Outcome::completed || run.points.empty()) {
    throw PointError(
        run.finish.outcome == Outcome::timed_out ? Status::timeout : Status::failed,
        run.finish.error.empty() ? "the child process reported nothing" : run.finish.error);
  }
  for (Point& point : run.points) {
    point.note = note;
    rig_.emit(point);
  }
  return std::move(run.points);
}

const Summary& summary_of(const Point& point) {
  if (!point.summary) throw PointError(point.status, point.note);
  return *point.summary;
}

Chart bar_chart(std::string id, std::string title, Axis axis,
                const std::vector<BarEntry>& entries) {
  Chart chart{.id = std::move(id), .title = std::move(title), .x = std::move(axis)};
  for (const BarEntry& entry : entries) {
    chart.bars.push_back({entry.row, entry.wrong ? "The wrong way" : "The right way",
                          entry.wrong ? Color::orange : Color::blue, 0, entry.value});
  }
  return chart;
}

}  // namespace syncscope
