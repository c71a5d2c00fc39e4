#include "app/cli/plan_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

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
  command
      .add_option_function<std::string>(
          flag, [&value](const std::string& text) { value = text; }, help)
      ->type_name(shape);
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
  add_text(command, "--device", device_, "cpu|cuda:N", "Default: the first GPU, or else cpu");
}

void PlanFlags::add_axes(CLI::App& command) {
  command
      .add_option("--axis", axes_,
                  "Such as K=256:4K:x2, T=half,float or M,N,K=64x32x8,8x8x8; several are crossed")
      ->type_name("NAME=VALUES")
      ->allow_extra_args(false);
  command
      .add_option("--where", conditions_,
                  "Keep the combinations for which this holds, such as 'BM*BN <= 16384'")
      ->type_name("CONDITION")
      ->allow_extra_args(false);
}

void PlanFlags::add_explaining(CLI::App& command) {
  command.add_flag("--explain", explains_, "Say why each kernel takes its time, and on which line");
  command.add_flag("--no-counters", has_no_counters_,
                   "Explain by experiments, as where counters are not allowed");
}

void PlanFlags::add_against(CLI::App& command) {
  add_text(command, "--against", against_, "WORKLOAD",
           "The one that speed-ups count from; the default is the first");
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
      throw InputError("axis n: it is given twice; --sizes is the axis n.");
  }
  if (std::ranges::any_of(conditions_,
                          [](const std::string& text) { return trimmed(text).empty(); }))
    throw InputError("where: it is empty.");
  if (!conditions_.empty())
    plan.where =
        conditions_.size() == 1 ? conditions_.front() : "(" + join(conditions_, ") && (") + ")";
}

void PlanFlags::add_measuring(CLI::App& command, std::optional<Task> task) {
  const Plan usual = default_plan(task.value_or(Task::sweep));
  const auto with_default = [&](const char* help, const std::string& value) {
    return fmt::format("{} ({})", help, task ? value : "the plan's");
  };
  const std::vector<std::string> timers =
      default_timers(usual, task == Task::bandwidth, {.is_gpu = true});
  const std::chrono::duration<double> time_limit = usual.sampling.time_limit;
  add_device(command);
  add_text(command, "--sizes", sizes_, "SIZES", "Such as 1000,64K or 2:1M:x2 or 100:1000:+100");
  add_axes(command);
  add_against(command);
  add_text(command, "--timers", timers_, "A,B",
           with_default("Of naive, synced, events, gated, calibrated, graph and cupti",
                        join(timers, ",")));
  add_text(command, "--cache", cache_, "MODE",
           with_default("hot, cold or rotate", name_of(usual.cache)));
  command.add_option("--samples", samples_, "Exactly this many samples a point")->type_name("N");
  command
      .add_option("--precision", precision_,
                  with_default("Sample until the median is this precise",
                               format_number(usual.sampling.precision * 100)))
      ->type_name("PERCENT");
  command
      .add_option(
          "--time-limit", time_limit_,
          with_default("Stop sampling a point after this long", format_number(time_limit.count())))
      ->type_name("SECONDS");
  command
      .add_option("--launch-limit", launch_limit_,
                  with_default("Skip sizes whose launch would be longer",
                               "2; on a GPU with a display 0.25"))
      ->type_name("SECONDS");
  command
      .add_option("--setup-limit", setup_limit_,
                  "End an import, a setup or first calls after this long (600; 30 if idle)")
      ->type_name("SECONDS");
}

Plan PlanFlags::applied_to(Plan plan) const {
  if (device_) plan.device = *device_;
  apply_axes(plan);
  if (against_ && trimmed(*against_).empty()) throw InputError("against: name a workload.");
  if (against_) plan.against = *against_;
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
