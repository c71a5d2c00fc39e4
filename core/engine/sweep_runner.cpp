#include "core/engine/sweep_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/timers/launch_guard.h"

namespace syncscope {
namespace {

/// The sweeps with only their traced timers, or only the others.
std::vector<Sweep> pass_of(std::vector<Sweep> sweeps, bool traced) {
  for (Sweep& sweep : sweeps) {
    std::erase_if(sweep.timers, [&](const TimerKind* timer) { return timer->traced != traced; });
  }
  std::erase_if(sweeps, [](const Sweep& sweep) { return sweep.timers.empty(); });
  return sweeps;
}

class SweepRunner {
 public:
  SweepRunner(Rig& rig, const Plan& plan, Duration launch_limit)
      : rig_(rig), plan_(plan), launch_limit_(launch_limit), began_(rig.device().now()) {}

  void run(const std::vector<Sweep>& sweeps) {
    const std::vector<Sweep> plain = pass_of(sweeps, false);
    const std::vector<Sweep> traced = pass_of(sweeps, true);
    for (const auto* pass : {&plain, &traced}) {
      for (const Sweep& sweep : *pass) total_ += sweep.sizes.size();
    }
    for (const Sweep& sweep : plain) run_sweep(sweep);
    if (traced.empty()) return;
    try {
      tracer_ = rig_.device().start_tracing(Tracing::work);
    } catch (const PointError& error) {
      no_tracer_ = error;
    }
    for (const Sweep& sweep : traced) run_sweep(sweep);
  }

 private:
  void run_sweep(const Sweep& sweep) {
    LaunchGuard guard(rig_, *sweep.workload, launch_limit_);
    for (std::size_t i = 0; i < sweep.sizes.size(); ++i, ++done_) {
      report_progress(sweep, std::span(sweep.sizes).subspan(i), guard);
      for (const Parameters& variant : sweep.workload->variants(rig_.device().info())) {
        run_size({*sweep.workload, sweep.sizes[i], plan_.cache, variant}, sweep.timers, guard);
      }
    }
  }

  void run_size(const Subject& subject, std::span<const TimerKind* const> timers,
                LaunchGuard& guard) {
    try {
      if (no_tracer_) throw PointError(*no_tracer_);
      const CheckedJob checked = guard.admit(subject);
      for (; !timers.empty(); timers = timers.subspan(1)) run_point(checked, *timers.front());
    } catch (const PointError& error) {
      for (const TimerKind* timer : timers)
        rig_.emit(point_without_time(subject, timer->name, error));
      if (error.ends_run()) throw;
    }
  }

  void run_point(const CheckedJob& checked, const TimerKind& timer) {
    try {
      rig_.emit(rig_.measure(checked, timer, plan_.sampling, tracer_.get()));
    } catch (const PointError& error) {
      if (error.ends_run()) throw;
      rig_.emit(point_without_time(checked.subject, timer.name, error));
    }
  }

  void report_progress(const Sweep& sweep, std::span<const Size> to_come,
                       const LaunchGuard& guard) {
    const WorkloadInfo& workload = sweep.workload->info();
    Progress progress{fmt::format("{}, {}", workload.title, format_size(workload, to_come.front())),
                      done_, total_, std::nullopt};
    if (done_ > 0) {
      // The pace so far, plus the launches that are long enough to outlast a point's time limit.
      Duration left = (rig_.device().now() - began_) / done_ * (total_ - done_);
      const auto launches = 2 + plan_.sampling.count.value_or(3) * sweep.timers.size();
      for (const Size size : to_come) {
        const Duration launch = guard.predict(size);
        if (guard.is_informed() && launch <= launch_limit_) left += launch * launches;
      }
      progress.left = left;
    }
    rig_.emit(std::move(progress));
  }

  Rig& rig_;
  const Plan& plan_;
  Duration launch_limit_;
  Duration began_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  std::unique_ptr<Tracer> tracer_;
  std::optional<PointError> no_tracer_;
};

}  // namespace

void run_sweeps(Rig& rig, const std::vector<Sweep>& sweeps, const Plan& plan,
                Duration launch_limit) {
  SweepRunner(rig, plan, launch_limit).run(sweeps);
}

}  // namespace syncscope
