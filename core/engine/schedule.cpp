#include "core/engine/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/sources/check/user_workload.h"

namespace syncscope {
namespace {

std::vector<const TimerKind*> look_up_timers(const std::vector<std::string>& names) {
  std::vector<const TimerKind*> timers;
  for (const std::string& name : names) {
    const TimerKind* const timer = &find_timer(name);
    if (std::ranges::count(timers, timer) == 0) timers.push_back(timer);
  }
  return timers;
}

/// The plan's own, and those that its ranking needs.
std::vector<std::string> timers_for(const Plan& plan, const WorkloadInfo& workload,
                                    const DeviceInfo& device) {
  std::vector<std::string> timers = plan.timers;
  if (timers.empty()) timers = default_timers(plan, workload.is_bandwidth_test(), device);
  if (!plan.job().is_ranked) return timers;
  const auto has_several_values = [](const auto& axis) {
    return axis.values.find_first_of(",:") != std::string::npos;
  };
  const bool has_candidates = plan.kernels.size() + plan.workloads.size() > 1 ||
                              std::ranges::any_of(plan.axes, has_several_values);
  if (!plan.rank_by.empty()) {
    timers.push_back(plan.rank_by);
  } else if (has_candidates && plan.times_calls() && device.is_gpu) {
    timers.emplace_back("loop");
  }
  return timers;
}

/// A workload that is named twice is measured once, at all the sizes given for it.
std::vector<PlannedWorkload> without_repeats(const std::vector<PlannedWorkload>& all_planned,
                                             const SourceContext& context) {
  const std::string& shared = context.order.plan.sizes;
  std::vector<PlannedWorkload> distinct;
  for (PlannedWorkload planned : all_planned) {
    if (trimmed(planned.sizes).empty()) planned.sizes = shared;
    const auto earlier = std::ranges::find(distinct, planned.workload, &PlannedWorkload::workload);
    if (earlier == distinct.end()) {
      distinct.push_back(std::move(planned));
    } else if (earlier->sizes != planned.sizes) {
      const std::string usual = planned.workload->default_sizes(context.device);
      earlier->sizes = (earlier->sizes.empty() ? usual : earlier->sizes) + "," +
                       (planned.sizes.empty() ? usual : planned.sizes);
    }
  }
  return distinct;
}

void require_new_name(const std::string& name, const std::vector<Sweep>& sweeps) {
  if (std::ranges::any_of(sweeps, [&](const Sweep& sweep) { return sweep.info.name == name; }))
    throw InputError(fmt::format("kernels: two are called {}. Name each, or rename one.", name));
}

Sweep sweep_of(const PlannedWorkload& planned, const SourceContext& context) {
  const Plan& plan = context.order.plan;
  const Space& space = context.space;
  const Workload& workload = *planned.workload;
  Sweep sweep{planned.workload, workload.info()};
  sweep.info.axes = workload.axes_in(space);
  std::vector<AxisGroup> brought = workload.built_in_axes(context.device);
  for (const AxisGroup& group : brought) {
    for (const std::string& name : group.names) sweep.info.axes.emplace(name, Role::placement);
  }
  if (!space.has(kSizeAxis)) {
    brought.insert(brought.begin(),
                   axis_of_sizes(kSizeAxis, sizes_for(workload, planned.sizes, context.device)));
  } else if (!planned.sizes.empty()) {
    throw InputError("axis n: it is given twice, as an axis and as sizes.");
  }
  space.require_sizes(kSizeAxis, workload.smallest_size(), kLargestSize, sweep.info.name);
  std::set<std::string> read;
  for (const auto& [name, role] : sweep.info.axes) read.insert(name);
  sweep.cases = space.combinations(read, brought);
  sweep.info.axes.erase(kSizeAxis);
  sweep.timers = look_up_timers(timers_for(plan, sweep.info, context.device));
  return sweep;
}

bool is_read(const std::string& axis, const std::vector<Sweep>& sweeps) {
  return std::ranges::any_of(
      sweeps, [&](const Sweep& sweep) { return sweep.cases.front().contains(axis); });
}

/// Cases are compared where all but their tuning is the same, so an axis that is a shape to one
/// workload, or that moves with one, is a shape to all.
void agree_on_roles(std::vector<Sweep>& sweeps, const Space& space) {
  for (const AxisGroup& group : space.groups()) {
    bool is_shape = false;
    for (const Sweep& sweep : sweeps) {
      for (const std::string& name : group.names)
        is_shape = is_shape ||
                   (sweep.cases.front().contains(name) && sweep.info.role_of(name) != Role::tuning);
    }
    for (Sweep& sweep : sweeps) {
      for (auto& [name, role] : sweep.info.axes)
        role = is_shape && group.has(name) ? Role::shape : role;
    }
  }
}

[[noreturn]] void reject_unread(const std::string& axis, const std::vector<Sweep>& sweeps,
                                const Plan& plan) {
  std::set<std::string> offered{kSizeAxis};
  for (const Sweep& sweep : sweeps) {
    for (const auto& [name, role] : sweep.workload->info().axes) offered.insert(name);
  }
  throw InputError(fmt::format(
      "axis {}: no workload reads it. {}", axis,
      runs_users_code(plan)
          ? fmt::format("Put {{{0}}} in the kernel's name or in a macro, use {0} in an expression, "
                        "or give it the name of a parameter. Case matters.",
                        axis)
          : fmt::format("These take only {}.", format_list({offered.begin(), offered.end()}))));
}

void require_axes_read(const std::vector<Sweep>& sweeps, const SourceContext& context) {
  const auto is_read_by_some = [&](const std::string& name) { return is_read(name, sweeps); };
  for (const AxisGroup& group : context.space.groups()) {
    for (const std::string& name : group.names) {
      const bool steers_others =
          context.space.condition_reads(name) && std::ranges::any_of(group.names, is_read_by_some);
      if (!is_read_by_some(name) && !steers_others && name != kSizeAxis)
        reject_unread(name, sweeps, context.order.plan);
    }
  }
}

void require_baseline(const std::vector<Sweep>& sweeps, const std::string& against) {
  if (against.empty()) return;
  std::vector<std::string> names;
  for (const Sweep& sweep : sweeps) {
    if (std::ranges::any_of(sweep.cases, [&](const Coordinates& at) {
          return is_named_by(against, sweep.info, at);
        }))
      return;
    names.push_back(sweep.info.name);
  }
  reject_name("against", against, names);
}

/// Any more, and the recording would be too large to open.
void require_storable(const std::vector<Sweep>& sweeps, const Plan& plan) {
  constexpr Size kMostSamplesInAll = 40'000'000;
  const Sampling& sampling = plan.sampling;
  Size cases = 0;
  Size points = 0;
  for (const Sweep& sweep : sweeps) {
    cases += sweep.cases.size();
    points += sweep.cases.size() * sweep.timers.size();
  }
  if (cases > kMostCases && !plan.axes.empty())
    throw InputError(fmt::format("axes: they make {}, and the limit is {}.",
                                 format_plural(cases, "case"), format_count(kMostCases)));
  if (points * sampling.count.value_or(0) <= kMostSamplesInAll) return;
  throw InputError(fmt::format("samples: with {}, that is more than {} samples in all.",
                               format_plural(points, "point"), format_number(kMostSamplesInAll)));
}

std::vector<Sweep> sweeps_from(const std::vector<const Source*>& sources,
                               const SourceContext& context) {
  const Plan& plan = context.order.plan;
  // A mistake is reported even where every workload has sizes of its own.
  if (!plan.sizes.empty()) parse_sizes(plan.sizes);
  if (!plan.rank_by.empty() && find_named(timer_kinds(), "rank_by", plan.rank_by).apparent)
    throw InputError("rank_by: the naive timer does not wait for the work, so it cannot rank it.");
  std::vector<Sweep> sweeps;
  std::vector<std::shared_ptr<UserWorkload>> users;
  for (const Source* source : sources) {
    for (const PlannedWorkload& planned : without_repeats(source->load(context), context)) {
      require_new_name(planned.workload->info().name, sweeps);
      sweeps.push_back(sweep_of(planned, context));
      require_storable(sweeps, plan);
      if (planned.users) users.push_back(planned.users);
    }
  }
  link_references(users, context.space);
  agree_on_roles(sweeps, context.space);
  if (sources.size() < sources_of(plan).size()) return sweeps;
  require_axes_read(sweeps, context);
  require_baseline(sweeps, plan.against);
  return sweeps;
}

}  // namespace

const Sweep& sweep_named(const std::vector<Sweep>& sweeps, const std::string& workload) {
  return *std::ranges::find(sweeps, workload, [](const Sweep& one) { return one.info.name; });
}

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

std::vector<std::string> default_timers(const Plan& plan, bool is_bandwidth_test,
                                        const DeviceInfo& device) {
  for (const Source* source : sources_of(plan)) {
    if (auto timers = source->default_timers(device); !timers.empty()) return timers;
  }
  if (plan.task == Task::calibration) {
    std::vector<std::string> all;
    for (const TimerKind& timer : timer_kinds()) {
      if (!timer.is_back_to_back) all.push_back(timer.name);
    }
    return all;
  }
  if (plan.task == Task::ceilings) return {"events"};
  // What a program waits for is the fair time of a copy, since the host takes part in some.
  if (is_bandwidth_test) return {"naive", "synced"};
  if (device.is_gpu && plan.times_calls() && plan.job().is_ranked)
    return {"naive", "events", "calibrated", "loop"};
  if (device.is_gpu) return {"naive", "events", "calibrated"};
  return {"naive", "events"};
}

std::vector<Sweep> schedule(const SourceContext& context) {
  return sweeps_from(sources_of(context.order.plan), context);
}

std::vector<Sweep> schedule(const Plan& plan, const Catalogue& catalogue,
                            const DeviceInfo& device) {
  std::vector<const Source*> sources = sources_of(plan);
  std::erase_if(sources, [](const Source* source) { return source->runs_users_code(); });
  return sweeps_from(sources, {{plan}, Space(plan), catalogue, device});
}

}  // namespace syncscope
