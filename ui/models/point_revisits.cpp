#include "ui/models/point_revisits.h"

#include <algorithm>
#include <utility>

#include "core/engine/timeline_runner.h"
#include "core/sources/source.h"
#include "ui/models/follow_ups.h"

namespace syncscope {

PointRevisits::PointRevisits(Workbench& workbench) : workbench_(workbench) {
  connect(&workbench, &Workbench::finished, this, &PointRevisits::take);
  connect(&workbench, &Workbench::running_changed, this, &PointRevisits::changed);
}

bool PointRevisits::can_revisit(const HeldRun& held) const {
  return workbench_.reaches_device_of(held) &&
         (held.launcher || !runs_users_code(held.run.start.plan));
}

void PointRevisits::trace(const HeldRun& held, const Point& point) {
  start(held, point, timeline_plan(held.run, point));
}

void PointRevisits::explain(const HeldRun& held, const Point& point) {
  start(held, point, explanation_plan(held.run, point));
}

void PointRevisits::start(const HeldRun& held, const Point& point, const Plan& plan) {
  task_ = plan.task;
  number_ = held.number;
  case_ = point;
  error_.clear();
  workbench_.start(plan, {held.launcher.value_or(kThisMachine)});
  batch_ = workbench_.batch();
  Q_EMIT changed();
}

bool PointRevisits::was_asked(Task task, const HeldRun& held, const Case& one) const {
  return task == task_ && held.number == number_ && one == case_;
}

bool PointRevisits::is_awaited(Task task, const HeldRun& held, const Case& one) const {
  return was_asked(task, held, one) && batch_ == workbench_.batch();
}

std::string PointRevisits::error(Task task, const HeldRun& held, const Case& one) const {
  return was_asked(task, held, one) ? error_ : "";
}

void PointRevisits::take(const RunFinished& finish, const Run* run) {
  RunLibrary& runs = workbench_.runs();
  const auto held = std::ranges::find(runs.all(), number_, &HeldRun::number);
  if (std::exchange(batch_, 0) != workbench_.batch() || held == runs.all().end()) return;
  const auto is_as_timed = [&](const KernelListing& listing) {
    return std::ranges::count(held->run.listings, listing.fingerprint,
                              &KernelListing::fingerprint) > 0;
  };
  // Run on its own, a workload may have had a shorter name, so each takes that of its case.
  if (!run || (run->explanations.empty() && run->timelines.empty())) {
    error_ = !finish.error.empty()         ? finish.error
             : run && !run->points.empty() ? run->points.back().note
                                           : "";
    if (error_.empty()) error_ = "the run was stopped";
    if (!error_.ends_with('.')) error_ += '.';
  } else if (!std::ranges::all_of(run->listings, is_as_timed)) {
    error_ = "its source has changed since this run. Run it again.";
  } else if (is_explanation(*run)) {
    Explanation explanation = run->explanations.front();
    static_cast<Case&>(explanation) = case_;
    runs.add_explanation(number_, std::move(explanation), run->excerpts);
  } else {
    Timeline timeline = run->timelines.front();
    timeline.id = timeline_id(case_);
    runs.add_timeline(number_, std::move(timeline));
  }
  Q_EMIT changed();
}

}  // namespace syncscope
