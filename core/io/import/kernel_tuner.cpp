#include "core/io/import/imported_run.h"
#include "core/io/import/json_fields.h"
#include "core/io/import/readers.h"

namespace syncscope {
namespace {

Value parameter_in(const Json& value) {
  if (value.is_number()) return value.get<double>();
  return value.is_string() ? text_in(value) : value.dump();
}

}  // namespace

std::optional<Recording> read_kernel_tuner(const Json& json) {
  if (!member(json, "tune_params_keys").is_array() || !member(json, "cache").is_object())
    return std::nullopt;
  ImportedRun run("Kernel Tuner", text_in(member(json, "device_name")));
  WorkloadInfo kernel{.name = text_in(member(json, "kernel_name"))};
  if (kernel.name.empty()) kernel.name = "kernel";
  for (const Json& key : member(json, "tune_params_keys")) kernel.axes[text_in(key)] = Role::tuning;
  run.describe(kernel);
  for (const Json& entry : member(json, "cache")) {
    Point point{{kernel.name}, "time"};
    for (const auto& [axis, role] : kernel.axes)
      point.at[axis] = parameter_in(member(entry, axis.c_str()));
    const Json& time = member(entry, "time");
    const Json& samples = member(entry, "times");
    if (time == "InvalidConfig") {
      point.status = Status::unsupported;
      point.note = "Kernel Tuner found this configuration invalid";
      run.add_point(point);
    } else if (time.is_string() && !amount_in(time)) {
      run.add_failure(point, "Kernel Tuner gives " + in_quotes(text_in(time)));
    } else {
      for (const Json& sample : samples.empty() ? Json::array({time}) : samples)
        run.add_sample(point, duration_in(sample, TimeUnit::ms));
    }
  }
  return Recording{{run.finish()}};
}

}  // namespace syncscope
