#include "core/io/import/imported_run.h"
#include "core/io/import/json_fields.h"
#include "core/io/import/readers.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

DeviceInfo device_of_event(const Json& trace, const Json& event) {
  const Json& number = member(member(event, "args"), "device");
  DeviceInfo device{.id = number.is_number() ? "cuda:" + text_in(number) : "", .is_gpu = true};
  for (const Json& card : member(trace, "deviceProperties")) {
    if (member(card, "id") == number) device.name = text_in(member(card, "name"));
  }
  return device;
}

}  // namespace

std::optional<Recording> read_trace_events(const Json& json) {
  const Json& events = json.is_array() ? json : member(json, "traceEvents");
  if (!events.is_array() || (json.is_array() && (json.empty() || !json[0].contains("ph"))))
    return std::nullopt;
  ImportedRuns runs("a Chrome trace", nullptr);
  for (const Json& event : events) {
    // The GPU's track also has the user's ranges, which span these.
    if (member(event, "ph") != "X" ||
        !mentions(text_in(member(event, "cat")), {"kernel", "memcpy", "memset"}))
      continue;
    Point launch{{text_in(member(event, "name"))}, "trace"};
    if (launch.workload.empty()) throw InputError("traceEvents: a kernel has no \"name\".");
    for (const char* axis : {"grid", kBlockAxis}) {
      if (const Json& shape = member(member(event, "args"), axis); shape.is_array())
        launch.at[axis] = launch_shape_in(shape.dump());
    }
    ImportedRun& run = runs.of(device_of_event(json, event));
    run.describe(profiled_kernel(launch.workload));
    run.add_sample(launch, duration_in(member(event, "dur"), TimeUnit::us));
  }
  return runs.finish("Record it with PyTorch's profiler and ProfilerActivity.CUDA.");
}

}  // namespace syncscope
