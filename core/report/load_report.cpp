#include "core/report/load_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/sweep_shape.h"
#include "core/analysis/under_load.h"

namespace syncscope {
namespace {

bool asks_for_soaks(const Plan& plan) {
  return plan.rank_by == "sustained" || std::ranges::count(plan.timers, "sustained") > 0;
}

bool is_worth_showing(const Run& run, const Soak& soak) {
  return asks_for_soaks(run.start.plan) || !soak.sensors.throttling.empty();
}

std::string name_of_soak(const Run& run, const Soak& soak) {
  const WorkloadInfo workload = run.workload(soak.workload);
  return join({workload.title, format_case(workload, soak.at)}, ", ");
}

std::string sustained_rate(const Run& run, const Slowdown& slowdown) {
  const Rate rate = rate_at(*slowdown.burst, slowdown.sustained_time(),
                            run.workload(slowdown.soak->workload), run.start.device);
  return rate.value ? format_quantity(rate.quantity, *rate.value) : "";
}

/// From its readings, so that it shows while the soak still runs.
template <class Read>
Chart chart_against_load(const char* id, const Axis& y, const std::vector<const Soak*>& soaks,
                         const std::vector<std::string>& names, const Read& read) {
  Chart chart{
      .id = id, .title = y.title + " under load", .x = {"Time under load", Quantity::time}, .y = y};
  for (std::size_t i = 0; i < soaks.size(); ++i) {
    // Unlike the colours of the timers and the first candidates, which share the legend.
    Series series{names.at(i), i == 0 ? Color::wine : nth_color(i + 3)};
    for (const LoadReading& reading : soaks[i]->readings) {
      if (const std::optional<double> value = read(reading))
        series.vertices.push_back({reading.load.count(), *value});
    }
    if (!series.vertices.empty()) chart.series.push_back(std::move(series));
  }
  return chart;
}

}  // namespace

Cell sensor_cell(std::optional<double> value, std::string_view unit) {
  return value ? Cell(fmt::format("{} {}", format_number(*value), unit), value) : Cell();
}

std::string slowdown_sentence(const Run& run, const Point& point) {
  const std::optional<Slowdown> slowdown = slowdown_beside(run, point);
  if (!slowdown) return {};
  const std::string rate = sustained_rate(run, *slowdown);
  const std::string time =
      format_duration(slowdown->sustained_time()) + (rate.empty() ? "" : " (" + rate + ")");
  const WorkloadInfo workload = run.workload(point.workload);
  if (slowdown->soak->at == point.at)
    return fmt::format("That is a burst: under a sustained load, {} takes {}.",
                       run.start.workloads.size() > 1 ? workload.title : "it", time);
  return fmt::format("At {}, a burst takes {} and a sustained load {}.",
                     format_case(workload, slowdown->soak->at),
                     format_duration(slowdown->burst_time()), time);
}

std::optional<KeyFigure> slowdown_figure(const Run& run, const Point& point) {
  const std::optional<Slowdown> slowdown = slowdown_beside(run, point);
  if (!slowdown || slowdown->soak->at != point.at) return std::nullopt;
  return KeyFigure{"Sustained", format_duration(slowdown->sustained_time(), 4),
                   join({sustained_rate(run, *slowdown),
                         sensor_cell(slowdown->soak->sensors.sm_mhz, "MHz").text},
                        " at "),
                   Tone::doubtful};
}

Table soak_table(const Run& run) {
  Table table{"Under a sustained load",
              {"workload", "burst", "sustained", "SM clock", "power", "energy", "limited by"}};
  for (const Soak& soak : run.soaks) {
    if (!soak.time || !is_worth_showing(run, soak)) continue;
    const Point* const burst = burst_point(run, soak);
    table.rows.push_back(
        {name_of_soak(run, soak),
         burst ? duration_cell(burst->summary.value_or(Summary{}).median, 4) : Cell(),
         duration_cell(*soak.time, 4), sensor_cell(soak.sensors.sm_mhz, "MHz"),
         sensor_cell(soak.sensors.watts, "W"), sensor_cell(soak.joules(), "J"),
         format_list(soak.sensors.throttling)});
  }
  drop_empty_columns(table);
  return table;
}

std::vector<Chart> soak_charts(const std::vector<const Soak*>& soaks,
                               const std::vector<std::string>& names) {
  std::vector<Chart> charts{
      chart_against_load("load time", {"Time of a launch", Quantity::time}, soaks, names,
                         [](const LoadReading& one) { return one.time.count(); }),
      chart_against_load("load clock", {"SM clock (MHz)"}, soaks, names,
                         [](const LoadReading& one) { return one.sm_mhz; }),
      chart_against_load("load power", {"Power (W)"}, soaks, names,
                         [](const LoadReading& one) { return one.watts; })};
  if (const auto cap = soaks.empty() ? std::nullopt : soaks.front()->sensors.cap_watts)
    charts.back().marks.push_back({.label = "Power cap", .y = cap});
  std::erase_if(charts, [](const Chart& chart) { return chart.series.empty(); });
  return charts;
}

std::vector<Chart> soak_charts(const Run& run) {
  constexpr std::size_t kMostSoaks = 8;
  const bool has_slowdown = !slowdowns_of(run).empty();
  std::vector<const Soak*> soaks;
  for (const Soak& soak : run.soaks) {
    if (!asks_for_soaks(run.start.plan) && !(has_slowdown && is_worth_showing(run, soak))) continue;
    const WorkloadInfo workload = run.workload(soak.workload);
    const auto same = std::ranges::find_if(soaks, [&](const Soak* other) {
      return other->workload == soak.workload &&
             workload.configuration_in(other->at) == workload.configuration_in(soak.at);
    });
    (same != soaks.end() ? *same : soaks.emplace_back()) = &soak;
    if (soaks.size() > kMostSoaks) soaks.erase(soaks.begin());
  }
  std::vector<std::string> names;
  names.reserve(soaks.size());
  for (const Soak* soak : soaks) names.push_back(name_of_soak(run, *soak));
  return soak_charts(soaks, names);
}

}  // namespace syncscope
