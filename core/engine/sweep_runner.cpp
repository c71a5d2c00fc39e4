#include "core/engine/sweep_runner.h"

#include <fmt/format.h>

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
  SweepRunner(Rig& rig, const Plan& plan, Duration launch_limit, std::optional<std::size_t> resume)
      : rig_(rig),
        plan_(plan),
        launch_limit_(launch_limit),
        resume_(resume),
        began_(rig.device().now()) {}

  RunFinished run(const std::vector<Sweep>& sweeps) {
    const std::vector<Sweep> plain = pass_of(sweeps, false);
    const std::vector<Sweep> traced = pass_of(sweeps, true);
    for (const auto* pass : {&plain, &traced}) {
      for (const Sweep& sweep : *pass) total_ += steps_of(sweep).size();
    }
    try {
      for (const Sweep& sweep : plain) run_sweep(sweep);
      if (!traced.empty()) start_tracer();
      for (const Sweep& sweep : traced) run_sweep(sweep);
    } catch (const PointError& error) {
      if (!resume_ || error.status() == Status::cancelled) throw;
      return hand_over(error, done_ + 1);
    }
    return {Outcome::completed};
  }

 private:
  std::vector<Subject> steps_of(const Sweep& sweep) const {
    std::vector<Subject> steps;
    for (const Size size : sweep.sizes) {
      for (const Parameters& variant : sweep.workload->variants(rig_.device().info()))
        steps.push_back({*sweep.workload, size, plan_.cache, variant});
    }
    return steps;
  }

  void start_tracer() {
    try {
      tracer_ = rig_.device().start_tracing(Tracing::work);
    } catch (const PointError& error) {
      no_tracer_ = error;
    }
  }

  RunFinished hand_over(const PointError& error, std::size_t next) const {
    if (next == total_) return {Outcome::completed};
    return {.outcome = Outcome::failed, .error = error.what(), .resume = next};
  }

  void run_sweep(const Sweep& sweep) {
    LaunchGuard guard(rig_, *sweep.workload, launch_limit_);
    const std::vector<Subject> steps = steps_of(sweep);
    for (std::span to_come(steps); !to_come.empty(); to_come = to_come.subspan(1), ++done_) {
      if (done_ < resume_.value_or(0)) continue;
      report_progress(sweep, to_come, guard);
      timers_ = sweep.timers;
      if (Watchdog* const watchdog = rig_.watchdog()) {
        watchdog->before_ending(
            [this, &sweep, to_come](const PointError& error) { give_up(sweep, to_come, error); });
      }
      run_step(to_come.front(), guard);
    }
  }

  /// The last words of a process whose launch does not end. Larger sizes would take longer still.
  void give_up(const Sweep& sweep, std::span<const Subject> to_come, const PointError& error) {
    fail_timers_left(to_come.front(), error);
    const PointError skipped(
        Status::timeout,
        fmt::format("not launched, since at {} {}",
                    format_size(sweep.workload->info(), to_come.front().size), error.what()));
    for (const Subject& subject : to_come.subspan(1)) {
      timers_ = sweep.timers;
      fail_timers_left(subject, skipped);
    }
    rig_.emit(hand_over(error, done_ + to_come.size()));
  }

  void fail_timers_left(const Subject& subject, const PointError& error) const {
    for (const TimerKind* timer : timers_)
      rig_.emit(point_without_time(subject, timer->name, error));
  }

  void run_step(const Subject& subject, LaunchGuard& guard) {
    try {
      if (no_tracer_) throw PointError(*no_tracer_);
      const CheckedJob checked = guard.admit(subject);
      for (; !timers_.empty(); timers_ = timers_.subspan(1)) run_point(checked, *timers_.front());
    } catch (const PointError& error) {
      fail_timers_left(subject, error);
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

  void report_progress(const Sweep& sweep, std::span<const Subject> to_come,
                       const LaunchGuard& guard) {
    const WorkloadInfo& workload = sweep.workload->info();
    Progress progress{
        fmt::format("{}, {}", workload.title, format_size(workload, to_come.front().size)), done_,
        total_, std::nullopt};
    if (const std::size_t done_here = done_ - resume_.value_or(0); done_here > 0) {
      // The pace so far, plus the launches that are long enough to outlast a point's time limit.
      Duration left = (rig_.device().now() - began_) / done_here * (total_ - done_);
      const auto launches = 2 + plan_.sampling.count.value_or(3) * sweep.timers.size();
      for (const Subject& subject : to_come) {
        const Duration launch = guard.predict(subject.size);
        if (guard.is_informed() && launch <= launch_limit_) left += launch * launches;
      }
      progress.left = left;
    }
    rig_.emit(std::move(progress));
  }

  Rig& rig_;
  const Plan& plan_;
  Duration launch_limit_;
  std::optional<std::size_t> resume_;
  Duration began_;
  std::span<const TimerKind* const> timers_;  ///< Those that the step has yet to use.
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  std::unique_ptr<Tracer> tracer_;
  std::optional<PointError> no_tracer_;
};

}  // namespace

RunFinished run_sweeps(Rig& rig, const std::vector<Sweep>& sweeps, const Plan& plan,
                       Duration launch_limit, std::optional<std::size_t> resume) {
  return SweepRunner(rig, plan, launch_limit, resume).run(sweeps);
}

}  // namespace syncscope
