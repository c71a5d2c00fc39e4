#include "core/io/import/imported_run.h"
#include "core/io/import/imported_trace.h"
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

/// The GPU's track also has the user's ranges, which span these.
bool is_gpu_event(const std::string& category) {
  return mentions(category, {"kernel", "memcpy", "memset"});
}

/// Zero for what is no such number.
template <class Number = std::uint32_t>
Number whole_number_in(const Json& value) {
  return static_cast<Number>(static_cast<std::uint64_t>(amount_in(value).value_or(0)));
}

std::array<std::uint32_t, 3> extents_in(const Json& list) {
  if (!list.is_array() || list.size() != 3) return {};
  return {whole_number_in(list[0]), whole_number_in(list[1]), whole_number_in(list[2])};
}

trace::WorkKind kind_of_work(const std::string& category, const std::string& name) {
  if (mentions(category, {"kernel"})) return trace::WorkKind::kernel;
  if (mentions(category, {"memset"})) return trace::WorkKind::fill;
  return has(name, "(Pageable ->")   ? trace::WorkKind::pageable_upload
         : has(name, "-> Pageable)") ? trace::WorkKind::pageable_download
                                     : trace::WorkKind::copy;
}

/// PyTorch writes a file for each process.
class TraceEventReader {
 public:
  void add(const Json& event) {
    const Json& start = member(event, "ts");
    const Json& length = member(event, "dur");
    if (member(event, "ph") != "X" || !start.is_number() || !length.is_number()) return;
    // Microseconds since 1970 leave a double no room for nanoseconds.
    if (!zero_) zero_ = start.get<double>();
    const double from = (start.get<double>() - *zero_) * 1000;
    const trace::Window time{imported_time(from),
                             imported_time(from + length.get<double>() * 1000)};
    const std::string category = lower_case(text_in(member(event, "cat")));
    const std::string name = text_in(member(event, "name"));
    const Json& details = member(event, "args");
    const auto thread = whole_number_in<std::int64_t>(member(event, "tid"));
    if (is_gpu_event(category)) {
      add_work(kind_of_work(category, name), name, time, details);
    } else if (category.ends_with("runtime") || category == "cuda_driver") {
      process.add_call(thread, name, time, whole_number_in(member(details, "correlation")));
      has_calls = true;
    } else if (category == "python_function") {
      process.add_span(thread, {HostSpan::Kind::function, name, time.from, time.to});
    } else if (category == "user_annotation" || category == "cpu_op" || category == "operator") {
      // Older versions list the ranges among the operators.
      const bool is_range = category == "user_annotation" || has(name, "#");
      const Json& node = member(details, "Sequence number");
      process.add_span(
          thread,
          {is_range ? HostSpan::Kind::range : HostSpan::Kind::operation, name, time.from, time.to,
           shapes_in(
               member(details, "Input Dims").dump(-1, ' ', true, Json::error_handler_t::replace)),
           node.is_number_unsigned() ? whole_number_in<long>(node) : -1});
    }
  }

  ImportedProcess process;
  bool has_calls = false;

 private:
  void add_work(trace::WorkKind kind, const std::string& name, trace::Window time,
                const Json& details) {
    process.add_work({.start = time.from,
                      .end = time.to,
                      .bytes = Bytes{whole_number_in<Size>(member(details, "bytes"))},
                      .correlation = whole_number_in(member(details, "correlation")),
                      .stream = whole_number_in(member(details, "stream")),
                      .kind = kind,
                      .device = whole_number_in<std::uint16_t>(member(details, "device"))},
                     name,
                     {extents_in(member(details, "grid")), extents_in(member(details, "block")),
                      whole_number_in(member(details, "registers per thread")),
                      whole_number_in(member(details, "shared memory"))});
  }

  std::optional<double> zero_;
};

/// A trace without the host's calls stays a table of kernels.
void add_profile_of_events(const Json& events, Run& run) {
  TraceEventReader reader;
  for (const Json& event : events) reader.add(event);
  if (!reader.has_calls || !reader.process.has_work()) return;
  std::vector<trace::ProcessTrace> processes;
  processes.push_back(reader.process.finish("", run.start.device.name));
  add_imported_profile(run, std::move(processes));
}

}  // namespace

std::optional<Recording> read_trace_events(const Json& json) {
  const Json& events = json.is_array() ? json : member(json, "traceEvents");
  if (!events.is_array() || (json.is_array() && (json.empty() || !json[0].contains("ph"))))
    return std::nullopt;
  ImportedRuns runs("a Chrome trace", nullptr);
  for (const Json& event : events) {
    if (member(event, "ph") != "X" || !is_gpu_event(text_in(member(event, "cat")))) continue;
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
  Recording recording = runs.finish("Record it with PyTorch's profiler and ProfilerActivity.CUDA.");
  add_profile_of_events(events, recording.runs.front());
  return recording;
}

}  // namespace syncscope
