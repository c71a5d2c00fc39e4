#include "core/io/csv.h"

#include <fmt/core.h>

namespace syncscope {
namespace {

constexpr std::string_view kCsvHeader =
    "workload,device,size,timer,cache,samples,median_us,mean_us,stddev_us,min_us,max_us,ci_low_us,"
    "ci_high_us,gb_per_s,gflop_per_s,status,note,parameters\r\n";

std::string csv_time(Duration time) { return fmt::format("{:.10g}", time.count()); }

std::string csv_billions(std::optional<double> rate) {
  return rate ? fmt::format("{:.6g}", *rate / 1e9) : "";
}

/// The ten cells from `samples` to `gflop_per_s`.
std::string csv_numbers(const Point& point) {
  if (!point.summary) return ",,,,,,,,,";
  const Summary& s = *point.summary;
  return fmt::format("{},{},{},{},{},{},{},{},{},{}", s.count, csv_time(s.median), csv_time(s.mean),
                     csv_time(s.stddev), csv_time(s.min), csv_time(s.max),
                     s.interval ? csv_time(s.interval->low) : "",
                     s.interval ? csv_time(s.interval->high) : "",
                     csv_billions(bandwidth_of(point)), csv_billions(flop_rate_of(point)));
}

}  // namespace

std::string csv_text(std::string_view text) {
  const bool is_formula =
      trimmed(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
  const std::string cell = (is_formula ? "'" : "") + std::string(text);
  // Semicolons and tabs too, since some spreadsheets split on them.
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  std::string escaped = "\"";
  for (const char c : cell) escaped.append(c == '"' ? 2 : 1, c);
  return escaped + '"';
}

std::string format_csv(const Recording& recording) {
  std::string csv(kCsvHeader);
  for (const Run& run : recording.runs) {
    for (const Point& point : run.points) {
      csv += fmt::format("{},{},{},{},{},{},{},{},{}\r\n", csv_text(point.workload),
                         csv_text(run.start.device.name), point.size, csv_text(point.timer),
                         name_of(point.cache), csv_numbers(point), name_of(point.status),
                         csv_text(point.note), csv_text(format_parameters(point.parameters)));
    }
  }
  return csv;
}

}  // namespace syncscope
