#include "core/engine/schedule.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"

namespace syncscope {
namespace {

/// The fastest workloads of each kind, each at the largest of its default sizes.
std::vector<WorkloadChoice> ceiling_choices(const Catalogue& catalogue, const DeviceInfo& device) {
  std::vector<WorkloadChoice> choices;
  for (const char* name : {"vector-add", "reduce", "sgemm-tiled", "cublas-sgemm", "cublas-hgemm"}) {
    const Workload& workload = catalogue.find(name);
    if (!device.is_gpu && workload.info().family == "cuBLAS") continue;
    Size size = sizes_for(workload, "", device).back();
    // A rate from the cache is not the memory's.
    while (workload.info().limit == Limit::memory &&
           workload.device_memory(size) < device.cache * 4)
      size *= 2;
    choices.push_back({name, std::to_string(size)});
  }
  return choices;
}

std::vector<WorkloadChoice> choices_of(const Plan& plan, const Catalogue& catalogue,
                                       const DeviceInfo& device) {
  if (!plan.workloads.empty() || !plan.kernels.empty() || plan.task == Task::pitfalls)
    return plan.workloads;
  if (plan.task == Task::calibration) {
    return {{"spin", plan.sizes.empty() ? "0,1,2,10,100,1000" : ""}};
  }
  if (plan.task == Task::ceilings) return ceiling_choices(catalogue, device);
  if (plan.task != Task::bandwidth) {
    throw InputError("workloads: name at least one, such as \"vector-add\".");
  }
  std::vector<WorkloadChoice> tests;
  for (const Workload* test : catalogue.bandwidth_tests()) tests.push_back({test->info().name, ""});
  return tests;
}

std::vector<const TimerKind*> look_up_timers(const std::vector<std::string>& names) {
  std::vector<const TimerKind*> timers;
  for (const std::string& name : names) {
    const TimerKind* const timer = &find_timer(name);
    if (std::ranges::count(timers, timer) == 0) timers.push_back(timer);
  }
  return timers;
}

/// A workload that is named twice is measured once, at all the sizes given for it.
void add_sweep(std::vector<Sweep>& sweeps, Sweep sweep) {
  const auto earlier = std::ranges::find(sweeps, sweep.workload, &Sweep::workload);
  if (earlier == sweeps.end()) return sweeps.push_back(std::move(sweep));
  std::vector<Size> sizes;
  std::ranges::set_union(earlier->sizes, sweep.sizes, std::back_inserter(sizes));
  earlier->sizes = std::move(sizes);
}

/// Any more, and the recording would be too large to open.
void require_storable(const std::vector<Sweep>& sweeps, const Sampling& sampling,
                      const DeviceInfo& device) {
  constexpr Size kMostSamplesInAll = 40'000'000;
  Size points = 0;
  for (const Sweep& sweep : sweeps)
    points += sweep.sizes.size() * sweep.timers.size() * sweep.workload->variants(device).size();
  if (points * sampling.count.value_or(0) <= kMostSamplesInAll) return;
  throw InputError(fmt::format("samples: with {}, that is more than {} samples in all.",
                               format_plural(points, "point"), format_number(kMostSamplesInAll)));
}

}  // namespace

std::vector<Size> sizes_for(const Workload& workload, const std::string& text,
                            const DeviceInfo& device) {
  std::vector<Size> sizes =
      parse_sizes(trimmed(text).empty() ? workload.default_sizes(device) : text);
  if (sizes.front() < workload.smallest_size()) {
    throw InputError(fmt::format("sizes: {} needs a size of at least {}.", workload.info().name,
                                 workload.smallest_size()));
  }
  return sizes;
}

std::vector<std::string> default_timers(Task task, bool is_bandwidth_test,
                                        const DeviceInfo& device) {
  if (task == Task::calibration) {
    std::vector<std::string> all;
    for (const TimerKind& timer : timer_kinds()) all.push_back(timer.name);
    return all;
  }
  if (task == Task::ceilings) return {"events"};
  // What a program waits for is the fair time of a copy, since the host takes part in some.
  if (is_bandwidth_test) return {"naive", "synced"};
  if (device.is_gpu) return {"naive", "events", "calibrated"};
  return {"naive", "events"};
}

std::vector<Sweep> schedule(const Plan& plan, const Catalogue& catalogue, const DeviceInfo& device,
                            const OwnWorkloads& own) {
  // A mistake is reported even where every workload has sizes of its own.
  if (!plan.sizes.empty()) parse_sizes(plan.sizes);
  std::vector<Sweep> sweeps;
  const auto add = [&](const Workload& workload, const std::string& sizes) {
    const bool is_test = workload.info().is_bandwidth_test();
    add_sweep(sweeps,
              {&workload, sizes_for(workload, sizes.empty() ? plan.sizes : sizes, device),
               look_up_timers(plan.timers.empty() ? default_timers(plan.task, is_test, device)
                                                  : plan.timers)});
  };
  for (const WorkloadChoice& choice : choices_of(plan, catalogue, device))
    add(catalogue.find(choice.name), choice.sizes);
  for (const auto& workload : own) add(*workload, workload->given().sizes);
  require_storable(sweeps, plan.sampling, device);
  return sweeps;
}

}  // namespace syncscope
