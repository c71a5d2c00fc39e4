#include "core/engine/sweep_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "core/engine/explain_runner.h"
#include "core/engine/interleaved_runner.h"
#include "core/engine/other_inputs_runner.h"
#include "core/engine/soak_runner.h"
#include "core/statistics/statistics.h"
#include "core/timers/launch_guard.h"

namespace syncscope {
namespace {

/// In the order that they run, since tracing slows launches and a sustained load heats the GPU.
enum class Pass { plain, traced, sustained };

/// The sweeps with only the timers of one pass.
std::vector<Sweep> pass_of(std::vector<Sweep> sweeps, Pass pass) {
  for (Sweep& sweep : sweeps) {
    std::erase_if(sweep.timers, [&](const TimerKind* timer) {
      return pass != (timer->sustains ? Pass::sustained
                      : timer->traced ? Pass::traced
                                      : Pass::plain);
    });
  }
  std::erase_if(sweeps, [](const Sweep& sweep) { return sweep.timers.empty(); });
  return sweeps;
}

/// A pass by one more timer. It is for every candidate, since a ranking needs one timer.
std::vector<Sweep> fallback_pass(std::vector<Sweep> sweeps, const char* timer_name) {
  const TimerKind* const timer = &find_timer(timer_name);
  std::erase_if(sweeps,
                [&](const Sweep& sweep) { return std::ranges::count(sweep.timers, timer) > 0; });
  for (Sweep& sweep : sweeps) sweep.timers = {timer};
  return sweeps;
}

/// Whether a case is the same configuration as a point, with no side shorter.
bool is_at_least(const Subject& subject, const Point& point, const WorkloadInfo& workload) {
  return point.workload == workload.name &&
         std::ranges::equal(subject.at, point.at, [&](const auto& ours, const auto& theirs) {
           const bool grows =
               workload.role_of(ours.first) != Role::tuning && ours.second.is_number();
           return grows ? !(ours.second < theirs.second) : ours == theirs;
         });
}

class SweepRunner {
 public:
  SweepRunner(Rig& rig, const Run& run, Duration launch_limit, std::size_t resume)
      : rig_(rig), run_(run), plan_(run.start.plan), launch_limit_(launch_limit), resume_(resume) {
    for (const Point& point : run.points) {
      if (point.status == Status::timeout && point.reason != NoTimeReason::not_launched)
        hung_.push_back(point);
    }
  }

  void run(const std::vector<Sweep>& sweeps) {
    const std::vector<Sweep> plain = pass_of(sweeps, Pass::plain);
    std::vector<Sweep> traced = pass_of(sweeps, Pass::traced);
    const std::vector<Sweep> sustained = pass_of(sweeps, Pass::sustained);
    count_steps(plain);
    count_steps(traced);
    count_steps(sustained);
    for (const Sweep& sweep : plain) run_sweep(sweep);
    const bool events_miss_work = has_reason(NoTimeReason::events_miss_work);
    if (traced.empty() && (events_miss_work || has_reason(NoTimeReason::call_synchronises))) {
      start_tracer();
      const bool falls_to_host = no_tracer_ && events_miss_work;
      if (falls_to_host) no_tracer_.reset();
      traced = fallback_pass(plain, falls_to_host ? "synced" : "cupti");
      count_steps(traced);
    } else if (!traced.empty()) {
      start_tracer();
    }
    for (const Sweep& sweep : traced) run_sweep(sweep);
    tracer_.reset();
    if (!no_tracer_ && has_reason(NoTimeReason::events_miss_work) && has_profiler_missed_work())
      run_by_host(plain);
    no_tracer_.reset();
    if (is_to_come()) run_interleaved(rig_, sweeps, run_);
    if (is_to_come() && plan_.explains) run_explanations(rig_, sweeps, run_);
    for (const Sweep& sweep : sustained) run_sweep(sweep);
    if (is_to_come() && sustained.empty()) soak_leaders(rig_, sweeps, run_);
    // Last, since code that is right on its own inputs may crash on others.
    for (const Subject& subject : cases_for_other_inputs(sweeps, run_)) {
      if (is_to_come()) check_other_inputs(rig_, subject, step_);
    }
  }

 private:
  /// Counts a step, and says whether an earlier process left it to this one.
  bool is_to_come() { return step_++ >= resume_; }

  void count_steps(const std::vector<Sweep>& pass) {
    for (const Sweep& sweep : pass) total_ += sweep.cases.size();
  }

  bool has_reason(NoTimeReason reason) const {
    return std::ranges::count(run_.points, reason, &Point::reason) > 0;
  }

  bool has_profiler_missed_work() const {
    return std::ranges::any_of(run_.points, [](const Point& point) {
      return point.status == Status::unsupported && find_timer(point.timer).traced;
    });
  }

  /// For work that both events and the profiler miss.
  void run_by_host(const std::vector<Sweep>& sweeps) {
    const std::vector<Sweep> pass = fallback_pass(sweeps, "synced");
    count_steps(pass);
    for (const Sweep& sweep : pass) run_sweep(sweep);
  }

  void start_tracer() {
    try {
      tracer_ = rig_.device().start_tracing(Tracing::work);
    } catch (const PointError& error) {
      no_tracer_ = error;
    }
  }

  StepStarted describe_step(const Subject& subject) const {
    StepStarted step{.resume = step_};
    for (const TimerKind* timer : timers_) step.points.push_back(blank_point(subject, timer->name));
    return step;
  }

  void run_sweep(const Sweep& sweep) {
    LaunchGuard guard(rig_, *sweep.workload, launch_limit_,
                      stands_in_for_gpu(rig_.device().info(), plan_.device));
    for (std::span to_come(sweep.cases); !to_come.empty(); to_come = to_come.subspan(1), ++done_) {
      if (!is_to_come()) continue;
      const Subject subject{*sweep.workload, to_come.front(), plan_.cache};
      report_progress(sweep, to_come, guard);
      if (sweep.info.is_bandwidth_test() && plan_.cache != CacheMode::rotate)
        rig_.pool().expect_growth(static_cast<double>(size_in(to_come.back())) /
                                  static_cast<double>(subject.size()));
      timers_ = sweep.timers;
      const Watchdog::Step step(rig_.watchdog(), describe_step(subject));
      const Duration began = rig_.device().now();
      run_step(subject, sweep.info, guard);
      recent_steps_.push_back(rig_.device().now() - began);
      if (recent_steps_.size() > 9) recent_steps_.erase(recent_steps_.begin());
    }
    rig_.pool().expect_growth(1);
  }

  /// What is larger than a launch that ran too long would take longer still. One hang elsewhere
  /// says nothing of size, but after two the rest are not worth the wait.
  void require_no_smaller_hung(const Subject& subject, const WorkloadInfo& workload) const {
    std::set<Coordinates> smaller;
    for (const Point& point : hung_) {
      if (subject.workload.is_predictable() || !is_at_least(subject, point, workload)) continue;
      smaller.insert(point.at);
      if (point.reason == NoTimeReason::launch_overran || point.at == subject.at ||
          smaller.size() > 1)
        throw PointError(Status::timeout,
                         fmt::format("not launched, since at {} {}",
                                     format_case(workload, point.at), point.note),
                         NoTimeReason::not_launched);
    }
  }

  void run_step(const Subject& subject, const WorkloadInfo& workload, LaunchGuard& guard) {
    const std::span<const TimerKind* const> all = timers_;
    // With a reference they are held back, since a later check may take their times away.
    std::vector<Point> held;
    try {
      require_no_smaller_hung(subject, workload);
      if (no_tracer_) throw PointError(*no_tracer_);
      const CheckedJob checked = guard.admit(subject);
      std::vector<Point> shared;
      for (; !timers_.empty(); timers_ = timers_.subspan(1)) {
        Point point = take_point(checked, *timers_.front(), shared);
        checked.job->traits().has_reference ? held.push_back(std::move(point))
                                            : rig_.emit(std::move(point));
      }
      if (std::optional<OutputCheck> check = checked.job->finish_check()) {
        static_cast<Case&>(*check) = subject.as_case();
        rig_.emit(*std::move(check));
      }
      for (Point& point : held) rig_.emit(std::move(point));
    } catch (const PointError& error) {
      for (const TimerKind* timer : all.last(held.size() + timers_.size()))
        rig_.emit(point_without_time(subject, timer->name, error));
      if (error.ends_run()) throw;
    }
  }

  /// The timer, of those to come, whose launches can serve both this one and another.
  const TimerKind* sharer_for(const CheckedJob& checked, const TimerKind& timer) const {
    const auto whole = std::ranges::find_if(timers_, &TimerKind::includes_naive);
    const bool shares = whole != timers_.end() && (timer.apparent || timer.includes_naive) &&
                        std::ranges::any_of(timers_, &TimerKind::apparent) &&
                        !checked.job->traits().is_idle;
    return shares ? *whole : nullptr;
  }

  Point take_point(const CheckedJob& checked, const TimerKind& timer, std::vector<Point>& shared) {
    try {
      if (const TimerKind* const whole = sharer_for(checked, timer))
        shared = rig_.measure_with_naive(checked, *whole, plan_.sampling);
      const auto known = std::ranges::find(shared, timer.name, &Point::timer);
      return known != shared.end() ? *known
                                   : rig_.measure(checked, timer, plan_.sampling, tracer_.get());
    } catch (const PointError& error) {
      if (error.ends_run() || error.status() == Status::wrong_result) throw;
      return point_without_time(checked.subject, timer.name, error);
    }
  }

  void report_progress(const Sweep& sweep, std::span<const Coordinates> to_come,
                       const LaunchGuard& guard) {
    const WorkloadInfo& workload = sweep.info;
    Progress progress{fmt::format("{}, {}", workload.title, format_case(workload, to_come.front())),
                      done_, total_, std::nullopt};
    if (recent_steps_.size() >= 3) {
      // The usual pace, which start-up is no part of, plus the launches that are long enough to
      // outlast a point's time limit.
      Duration left = median_of(recent_steps_) * (total_ - done_);
      const auto launches = 2 + plan_.sampling.count.value_or(3) * sweep.timers.size();
      // Of many cases a few stand for the rest, or each step would cost as much as all of them.
      const std::size_t stride = to_come.size() / 64 + 1;
      for (std::size_t i = 0; guard.is_informed() && i < to_come.size(); i += stride) {
        const Duration launch = guard.predict(to_come[i]);
        if (launch <= launch_limit_) left += launch * launches * stride;
      }
      progress.left = left;
    }
    rig_.emit(std::move(progress));
  }

  Rig& rig_;
  const Run& run_;
  const Plan& plan_;
  Duration launch_limit_;
  std::size_t resume_;
  std::vector<Duration> recent_steps_;
  std::span<const TimerKind* const> timers_;  ///< Those that the step has yet to use.
  std::size_t step_ = 0;
  std::size_t done_ = 0;  ///< Only the steps that time a case.
  std::size_t total_ = 0;
  std::unique_ptr<Tracer> tracer_;
  std::optional<PointError> no_tracer_;
  std::vector<Point> hung_;  ///< In earlier processes.
};

}  // namespace

void run_sweeps(Rig& rig, const std::vector<Sweep>& sweeps, const Run& run, Duration launch_limit,
                std::size_t resume) {
  SweepRunner(rig, run, launch_limit, resume).run(sweeps);
}

}  // namespace syncscope
