#include "app/cli/plan_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/command_line.h"
#include "core/engine/schedule.h"
#include "core/io/plan_file.h"
#include "core/model/axis.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"

namespace syncscope {
namespace {

/// CLI11 would take an empty value for no value, which hides a script's unset variable.
void add_text(CLI::App& command, const char* flag, std::optional<std::string>& value,
              const char* shape, const std::string& help) {
  add_parsed_flag(
      command, flag, [&value](const std::string& text) { value = text; }, shape, help);
}

}  // namespace

std::vector<std::string> name_list(std::string_view field, std::string_view text) {
  std::vector<std::string> names;
  for (const std::string_view name : split(text, ',')) {
    if (!trimmed(name).empty()) names.emplace_back(trimmed(name));
  }
  if (names.empty()) throw InputError(fmt::format("{}: name at least one.", field));
  return names;
}

void PlanFlags::add_device(CLI::App& command) {
  add_text(command, "--device", device_, "cpu|cuda:N|any",
           "The default is the first GPU. With no GPU, the CPU queue measures what\nit can, and "
           "the run fails if that is nothing. With any, such a run\npasses. In CI, use cuda:0, so "
           "that a missing GPU is an error");
}

void PlanFlags::add_axes(CLI::App& command) {
  add_value_flag(command, "--axis", axes_, "NAME=VALUES",
                 "A parameter to vary, such as K=256:4K:x2, T=half,float or\nM,N,K=64x32x8,8x8x8. "
                 "Several axes give every combination");
  add_value_flag(command, "--where", conditions_, "CONDITION",
                 "Keep only the combinations that meet a condition, such as 'BM*BN <=\n16384'");
}

void PlanFlags::add_explaining(CLI::App& command) {
  command.add_flag("--explain", explains_, "Say what limits each kernel, and on which source line");
  command.add_flag("--no-counters", has_no_counters_,
                   "Explain with timing experiments instead of hardware counters");
}

void PlanFlags::add_against(CLI::App& command) {
  add_text(command, "--against", against_, "WORKLOAD",
           "What speed-ups are measured against (default: the first workload)");
}

void PlanFlags::apply_axes(Plan& plan) const {
  std::vector<AxisChoice> given;
  for (const std::string& text : axes_) given.push_back(split_axis(text));
  if (sizes_) given.push_back({kSizeAxis, *sizes_});
  for (const AxisChoice& axis : given) {
    const std::vector<std::string> names = axis_names(axis);
    std::erase_if(plan.axes, [&](const AxisChoice& old) {
      const std::vector<std::string> its = axis_names(old);
      return std::ranges::find_first_of(its, names) != its.end();
    });
    if (std::ranges::count(names, kSizeAxis) == 0) continue;
    plan.sizes.clear();
    for (WorkloadChoice& choice : plan.workloads) choice.sizes.clear();
    for (KernelChoice& choice : plan.kernels) choice.sizes.clear();
  }
  for (const AxisChoice& axis : given) {
    if (axis.names != kSizeAxis) {
      plan.axes.push_back(axis);
      continue;
    }
    parse_sizes(axis.values);
    if (!std::exchange(plan.sizes, axis.values).empty())
      throw InputError("axis n: it is given twice, because --sizes also sets the axis n.");
  }
  if (std::ranges::any_of(conditions_,
                          [](const std::string& text) { return trimmed(text).empty(); }))
    throw InputError("where: the condition is empty.");
  if (!conditions_.empty())
    plan.where =
        conditions_.size() == 1 ? conditions_.front() : "(" + join(conditions_, ") && (") + ")";
}

void PlanFlags::add_measuring(CLI::App& command, const std::optional<Plan>& defaults,
                              bool times_copies) {
  const Plan usual = defaults.value_or(Plan());
  const auto with_default = [&](const char* help, const std::string& value) {
    return fmt::format("{}\n(default: {})", help, defaults ? value : "as in the plan");
  };
  const std::vector<std::string> timers = default_timers(usual, times_copies, {.is_gpu = true});
  const std::chrono::duration<double> time_limit = usual.sampling.time_limit;
  add_device(command);
  add_text(command, "--sizes", sizes_, "SIZES",
           "The values of the size n, such as 1000,64K or 2:1M:x2 or 100:1000:+100");
  add_axes(command);
  add_against(command);
  add_text(command, "--timers", timers_, "A,B",
           with_default("Any of naive, synced, events, gated, calibrated, graph, cupti, loop\nand "
                        "sustained. The list command describes them",
                        join(timers, ",")));
  if (usual.job().is_ranked) {
    add_text(command, "--rank-by", rank_by_, "TIMER",
             "The timer that names the winner. By default a function or a callable\nmust win both "
             "on the GPU and in a loop");
  }
  add_text(command, "--cache", cache_, "MODE",
           with_default("hot reuses the buffers, cold flushes the L2 cache before each "
                        "sample,\nand rotate cycles through several sets of buffers",
                        name_of(usual.cache)));
  add_value_flag(command, "--samples", samples_, "N",
                 "Take exactly N samples for each point, whatever the precision");
  add_value_flag(command, "--precision", precision_, "PERCENT",
                 with_default("Take samples until the median is known to within this percentage",
                              format_number(usual.sampling.precision * 100)));
  add_value_flag(
      command, "--time-limit", time_limit_, "SECONDS",
      with_default("Stop sampling a point after this long", format_number(time_limit.count())));
  add_value_flag(command, "--launch-limit", launch_limit_, "SECONDS",
                 with_default("Do not start a launch that would take longer than this. Its "
                              "point\nfails with the status timeout",
                              "2, or 0.25 on a GPU with a display"));
  add_value_flag(command, "--setup-limit", setup_limit_, "SECONDS",
                 "Stop your untimed code, such as an import, a setup function or a first\ncall, "
                 "after this long (default: 600, or 30 while it is idle)");
}

Plan PlanFlags::applied_to(Plan plan) const {
  if (device_) plan.device = *device_;
  apply_axes(plan);
  if (against_ && trimmed(*against_).empty()) throw InputError("against: name a workload.");
  if (against_) plan.against = *against_;
  if (rank_by_ && trimmed(*rank_by_).empty()) throw InputError("rank-by: name a timer.");
  if (rank_by_) plan.rank_by = lower_case(trimmed(*rank_by_));
  plan.explains = plan.explains || explains_;
  if (has_no_counters_) plan.reads_counters = false;
  if (timers_) plan.timers = name_list("timers", *timers_);
  if (cache_) plan.cache = parse_name<CacheMode>("cache", *cache_);
  if (samples_) plan.sampling.count = samples_setting(*samples_);
  if (precision_) plan.sampling.precision = precision_setting(*precision_);
  if (time_limit_) plan.sampling.time_limit = seconds_setting("time-limit", *time_limit_);
  if (launch_limit_) plan.launch_limit = seconds_setting("launch-limit", *launch_limit_);
  if (setup_limit_) plan.setup_limit = seconds_setting("setup-limit", *setup_limit_);
  return plan;
}

}  // namespace syncscope
