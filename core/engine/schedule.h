#pragma once

#include <vector>

#include "core/device/catalogue.h"
#include "core/model/plan.h"
#include "core/sources/cuda_file/own_workloads.h"
#include "core/timers/timer.h"

namespace syncscope {

/// One workload of a plan, with its names looked up and its defaults filled in.
struct Sweep {
  const Workload* workload = nullptr;
  std::vector<Size> sizes;
  std::vector<const TimerKind*> timers;
};

/// The sizes in `text`, or with none the workload's own. Throws InputError.
std::vector<Size> sizes_for(const Workload& workload, const std::string& text,
                            const DeviceInfo& device);

/// The timers that a workload gets when the plan names none.
std::vector<std::string> default_timers(Task task, bool is_bandwidth_test,
                                        const DeviceInfo& device);

/// `own` are the plan's kernels, compiled. Throws an InputError that names the field which is
/// wrong.
std::vector<Sweep> schedule(const Plan& plan, const Catalogue& catalogue, const DeviceInfo& device,
                            const OwnWorkloads& own = {});

}  // namespace syncscope
