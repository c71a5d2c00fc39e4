#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/import/imported_run.h"
#include "core/io/import/json_fields.h"
#include "core/io/import/readers.h"
#include "core/model/format.h"
#include "core/model/size_list.h"

namespace syncscope {
namespace {

/// "copy/1024/threads:2" is the workload "copy/threads:2" at size 1024. With no size it is 1.
Point point_named(const std::string& name) {
  Point point{{"", at_size(1)}, "real time"};
  std::vector<std::string> kept;
  bool sized = false;
  for (const std::string_view part : split(name, '/')) {
    const std::size_t colon = part.find(':');
    const std::string_view key = colon == std::string_view::npos ? "" : part.substr(0, colon);
    if (key == "iterations" || key == "repeats" || key.starts_with("min_")) continue;
    const std::string_view value = part.substr(colon + 1);
    const bool is_size = !sized && !kept.empty() && key != "threads" && !value.empty() &&
                         value.size() < 16 &&
                         value.find_first_not_of("0123456789") == std::string_view::npos;
    if (is_size) point.at[kSizeAxis] = parse_size(value);
    if (!is_size) kept.emplace_back(part);
    sized = sized || is_size;
  }
  point.workload = join(kept, "/");
  return point;
}

/// The statistic of an aggregate row; empty for a repetition. Old files show it only in the name.
std::string take_statistic(const Json& row, std::string& name) {
  std::string statistic = text_in(member(row, "aggregate_name"));
  for (const char* known : {"mean", "median", "stddev", "cv", "BigO", "RMS"}) {
    if (member(row, "run_type") != "iteration" && name.ends_with(fmt::format("_{}", known)))
      statistic = known;
  }
  if (!statistic.empty() && name.ends_with("_" + statistic))
    name.resize(name.size() - statistic.size() - 1);
  return statistic;
}

/// Gives the point its status and the reason, unless the row has a time.
void note_failure(const Json& row, Point& point) {
  const bool skipped = member(row, "skipped") == true;
  if (amount_in(member(row, "real_time")) && !skipped && member(row, "error_occurred") != true)
    return;
  point.status = skipped ? Status::unsupported : Status::failed;
  point.note = text_in(member(row, skipped ? "skip_message" : "error_message"));
  if (point.note.empty()) point.note = "its real_time is not a time";
}

Duration time_in(const Json& row, const char* field) {
  const std::string unit = lower_case(text_in(member(row, "time_unit")));
  return duration_in(amount_in(member(row, field)).value_or(0),
                     unit.empty() ? TimeUnit::ns : parse_name<TimeUnit>("time_unit", unit));
}

/// Its rates are over the CPU time, unless the name says otherwise.
double bytes_in(const Json& row, const std::string& name) {
  const bool by_real_time = name.find("/real_time") != std::string::npos ||
                            name.find("/manual_time") != std::string::npos;
  const Duration basis = time_in(row, by_real_time ? "real_time" : "cpu_time");
  return std::round(amount_in(member(row, "bytes_per_second")).value_or(0) * basis.count() / 1e6);
}

}  // namespace

std::optional<Recording> read_google_benchmark(const Json& json) {
  if (!member(json, "benchmarks").is_array()) return std::nullopt;
  const Json& context = member(json, "context");
  const std::string host = text_in(member(context, "host_name"));
  ImportedRun run("Google Benchmark", host.empty() ? "" : "Host " + host);
  run.start().machine.host = host;
  run.start().date = text_in(member(context, "date"));

  std::vector<Point> medians;
  for (const Json& row : member(json, "benchmarks")) {
    std::string name = text_in(member(row, "name"));
    const std::string statistic = take_statistic(row, name);
    if (!statistic.empty() && statistic != "median") continue;
    if (name.empty()) throw InputError("benchmarks: an entry has no \"name\".");
    Point point = point_named(name);
    note_failure(row, point);
    if (point.status != Status::ok) {
      if (!run.holds(point)) run.add_point(point);
      continue;
    }
    point.work.bytes = bytes_in(row, name);
    const Duration time = time_in(row, "real_time");
    if (statistic.empty()) {
      run.add_sample(point, time);
    } else {
      point.summary = Summary{
          static_cast<std::size_t>(amount_in(member(row, "repetitions")).value_or(0)), time};
      medians.push_back(point);
    }
  }
  // A median stands in only where the file leaves the repetitions out.
  for (const Point& point : medians) {
    if (!run.holds(point)) run.add_point(point);
  }
  return Recording{{run.finish()}};
}

}  // namespace syncscope
