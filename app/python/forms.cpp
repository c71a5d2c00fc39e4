#include "app/python/forms.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "app/python/foreign_interpreter.h"
#include "core/io/html_report.h"
#include "core/io/json_report.h"
#include "core/io/text_report.h"
#include "core/model/errors.h"
#include "core/report/jobs/call.h"
#include "core/report/metrics.h"

namespace syncscope {
namespace {

/// All null with no point, or with one that has no time.
Json time_keys_of(const Point* point) {
  const Summary* const summary = point && point->summary ? &*point->summary : nullptr;
  const Interval* const interval = summary && summary->interval ? &*summary->interval : nullptr;
  return {{"median_us", summary ? Json(summary->median.count()) : Json()},
          {"ci_low_us", interval ? Json(interval->low.count()) : Json()},
          {"ci_high_us", interval ? Json(interval->high.count()) : Json()},
          {"samples", summary ? Json(summary->count) : Json()}};
}

Json row_of(const Point& point) {
  Json columns{{"timer", point.timer}, {"cache", name_of(point.cache)}};
  columns.update(time_keys_of(&point));
  for (const MetricKind* metric : metrics_shown_in(ShownIn::python_rows)) {
    const std::optional<double> value = metric->value(point);
    columns.emplace(std::string(metric->column),
                    value ? Json(*value / metric->column_unit) : Json());
  }
  columns.update({{"status", name_of(point.status)}, {"note", point.note_with_caveat()}});
  Json row{{"workload", point.workload}};
  for (const auto& [axis, value] : point.at)
    row[columns.contains(axis) || row.contains(axis) ? "axis_" + axis : axis] =
        value_to_json(value);
  row.update(columns);
  return row;
}

Json timing_of(const Run& run) {
  const std::vector<CallTime> times = call_times(run, run.start.workloads.at(0).name);
  const CallTime time = times.empty() ? CallTime{} : times.front();
  const bool is_idle = std::ranges::any_of(run.trial_results, &TrialResult::is_idle);
  if (!time.truth && !is_idle) {
    const auto failure = std::ranges::find_if(run.points.rbegin(), run.points.rend(),
                                              [](const Point& point) { return !point.summary; });
    throw std::runtime_error("The callable has no time: " +
                             (failure != run.points.rend() ? failure->note : run.early_end()) +
                             ".");
  }
  const Report report = call_report(run, time);
  Json timing = time_keys_of(time.truth);
  timing.update({{"host_us", time_keys_of(time.host).at("median_us")},
                 {"timer", time.truth ? Json(time.truth->timer) : Json()},
                 {"limit", name_of(time.limit)},
                 {"device", run.start.device.name},
                 {"kernels", Json::array()},
                 {"findings", findings_to_json(report.findings)},
                 {"text", format_text(report, Detail::full)}});
  const Soak* const soak = time.truth ? run.soak_of(*time.truth) : nullptr;
  if (soak && (soak->is_throttled() || time.truth->timer == "sustained")) {
    timing["sustained_us"] = soak->time.value_or(Duration{}).count();
    if (soak->sensors.sm_mhz) timing["sm_mhz"] = *soak->sensors.sm_mhz;
    if (const std::optional<double> joules = soak->joules()) timing["joules"] = *joules;
  }
  for (const TrialResult& seen : run.trial_results) {
    for (const LaunchedWork& work : seen.launched) timing["kernels"].push_back(work.name);
  }
  return timing;
}

}  // namespace

Json in_form(const Recording& recording, std::string_view form) {
  const Run& run = recording.runs.at(0);
  if (form == "text") return format_text(report_of(run), Detail::brief, "Print report(full=True)");
  if (form == "full") return format_text_report(recording, Detail::full);
  if (form == "html") return format_html_fragment(run);
  if (form == "json") return Json::parse(format_json_report(recording));
  if (form == "timing") return timing_of(run);
  if (form != "rows") reject_name("form", form, {"text", "full", "html", "json", "rows", "timing"});
  Json rows = Json::array();
  for (const Point& point : run.points) rows.push_back(row_of(point));
  return rows;
}

}  // namespace syncscope
