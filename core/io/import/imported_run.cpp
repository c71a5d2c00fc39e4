#include "core/io/import/imported_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/findings.h"
#include "core/model/format.h"
#include "core/statistics/statistics.h"

namespace syncscope {

ImportedRun::ImportedRun(std::string source, const std::string& device, const Catalogue* catalogue)
    : catalogue_(catalogue) {
  run_.start.source = std::move(source);
  run_.start.device.name = device.empty() ? "Unknown device" : device;
  run_.finish.outcome = Outcome::completed;
}

void ImportedRun::describe(WorkloadInfo workload) {
  constexpr std::size_t kMostWorkloads = 2000;
  std::vector<WorkloadInfo>& known = run_.start.workloads;
  if (std::ranges::count(known, workload.name, &WorkloadInfo::name) > 0) return;
  if (known.size() == kMostWorkloads) {
    throw InputError(fmt::format("it names more than {} workloads.", format_count(kMostWorkloads)));
  }
  if (workload.title.empty()) workload.title = workload.name;
  if (workload.size_unit.empty()) workload.size_unit = "size";
  for (const Workload* ours : catalogue_ ? catalogue_->listed() : std::vector<const Workload*>()) {
    if (ours->info().name == workload.name) workload = ours->info();
  }
  known.push_back(std::move(workload));
}

void ImportedRun::add_point(Point point) {
  describe({.name = point.workload});
  places_[key_of(point)] = run_.points.size();
  run_.points.push_back(std::move(point));
}

void ImportedRun::add_sample(Point like, Duration sample) {
  const Key key = key_of(like);
  if (!places_.contains(key)) add_point(std::move(like));
  run_.points[places_.at(key)].samples.push_back(sample);
}

Run ImportedRun::finish() {
  if (empty()) throw InputError("it holds no times.");
  for (Point& point : run_.points) {
    if (point.status == Status::ok && !point.samples.empty())
      point.summary = summarize(point.samples, point.correction);
  }
  if (std::ranges::all_of(run_.start.workloads, &WorkloadInfo::is_bandwidth_test)) {
    run_.start.plan = default_plan(Task::bandwidth);
  }
  run_.findings = analyse(run_);
  return std::move(run_);
}

}  // namespace syncscope
