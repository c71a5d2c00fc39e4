#include "core/report/metrics.h"

#include <array>

namespace syncscope {
namespace {

using MetricValue = std::optional<double>;

template <std::optional<Duration> Summary::*kStatistic>
MetricValue statistic_of(const Point& point, Duration /*time*/) {
  const std::optional<Duration> time = point.summary.value_or(Summary{}).*kStatistic;
  return time ? MetricValue(time->count()) : std::nullopt;
}

template <Duration Interval::*kBound>
MetricValue bound_of(const Point& point, Duration /*time*/) {
  const std::optional<Interval> interval = point.summary.value_or(Summary{}).interval;
  return interval ? MetricValue(((*interval).*kBound).count()) : std::nullopt;
}

template <double Work::*kAmount>
MetricValue work_per_second(const Point& point, Duration time) {
  const double amount = point.work.*kAmount;
  return amount > 0 && time > Duration{} ? MetricValue(per_second(amount, time)) : std::nullopt;
}

constexpr MetricKind time_column(std::string_view column, ShownIn where,
                                 MetricValue (*value_at)(const Point&, Duration)) {
  return {.quantity = Quantity::time, .column = column, .shown_in = where, .value_at = value_at};
}

// In the order of the CSV's columns and of Metric, so a new row goes at the end.
constexpr std::array kMetricKinds{
    MetricKind{.quantity = Quantity::count,
               .column = "samples",
               .shown_in = ShownIn::python_rows,
               .value_at =
                   [](const Point& point, Duration) {
                     const std::size_t count = point.summary ? point.summary->count : 0;
                     return count > 0 ? MetricValue(count) : std::nullopt;
                   }},
    MetricKind{.name = "time",
               .title = "Time",
               .description = "The median time of one launch.",
               .quantity = Quantity::time,
               .column = "median_us",
               .shown_in = ShownIn::python_rows,
               .value_at =
                   [](const Point& point, Duration time) {
                     return point.summary ? MetricValue(time.count()) : std::nullopt;
                   }},
    time_column("mean_us", ShownIn::csv, statistic_of<&Summary::mean>),
    time_column("stddev_us", ShownIn::csv, statistic_of<&Summary::stddev>),
    time_column("min_us", ShownIn::csv, statistic_of<&Summary::min>),
    time_column("max_us", ShownIn::csv, statistic_of<&Summary::max>),
    time_column("ci_low_us", ShownIn::python_rows, bound_of<&Interval::low>),
    time_column("ci_high_us", ShownIn::python_rows, bound_of<&Interval::high>),
    MetricKind{.name = "bandwidth",
               .title = "Bandwidth",
               .description = "The bytes read and written, divided by the time. GB is 10⁹ bytes.",
               .quantity = Quantity::bandwidth,
               .column = "gb_per_s",
               .column_unit = 1e9,
               .needs = "bytes",
               .value_at = work_per_second<&Work::bytes>},
    MetricKind{.name = "flops",
               .title = "FLOP/s",
               .description = "The floating-point operations, divided by the time.",
               .quantity = Quantity::flop_rate,
               .column = "gflop_per_s",
               .column_unit = 1e9,
               .needs = "FLOPs",
               .value_at = work_per_second<&Work::flops>},
    MetricKind{.name = "error",
               .title = "Timer error",
               .description = "Each timer's time, divided by that of the most accurate timer.",
               .quantity = Quantity::ratio,
               .shown_in = ShownIn::nothing},
    MetricKind{.name = "speedup",
               .title = "Speed-up",
               .description = "How many times as fast each candidate is as the one under Against.",
               .quantity = Quantity::ratio,
               .shown_in = ShownIn::nothing},
    time_column("tick_us", ShownIn::csv,
                [](const Point& point, Duration) {
                  return point.tick > Duration{} ? MetricValue(point.tick.count()) : std::nullopt;
                }),
    MetricKind{
        .column = "sm_mhz",
        .shown_in = ShownIn::python_rows,
        .value_at = [](const Point& point,
                       Duration) { return point.sensors ? point.sensors->sm_mhz : std::nullopt; }},
    MetricKind{.column = "joules",
               .shown_in = ShownIn::python_rows,
               .value_at = [](const Point& point, Duration) { return point.joules; }},
};

std::vector<const MetricKind*> metrics_where(const auto& is_wanted) {
  std::vector<const MetricKind*> kinds;
  for (const MetricKind& kind : kMetricKinds) {
    if (is_wanted(kind)) kinds.push_back(&kind);
  }
  return kinds;
}

const MetricKind& measured_kind(Metric metric) {
  return kind_of(kind_of(metric).value_at ? metric : Metric::time);
}

}  // namespace

std::optional<double> MetricKind::value(const Point& point) const {
  if (!value_at) return std::nullopt;
  return value_at(point, point.summary ? point.summary->median : Duration{});
}

const std::vector<const MetricKind*>& metrics_shown_in(ShownIn where) {
  const auto those = [](ShownIn least) {
    return metrics_where([&](const MetricKind& kind) { return kind.shown_in >= least; });
  };
  static const std::array kLists{those(ShownIn::nothing), those(ShownIn::csv),
                                 those(ShownIn::python_rows), those(ShownIn::tables)};
  return kLists.at(static_cast<std::size_t>(where));
}

const std::vector<const MetricKind*>& chart_metrics() {
  static const auto kCharted =
      metrics_where([](const MetricKind& kind) { return !kind.name.empty(); });
  return kCharted;
}

Metric parse_metric(std::string_view field, std::string_view name) {
  std::vector<std::string> names;
  for (const MetricKind* kind : chart_metrics()) {
    if (kind->name == name) return static_cast<Metric>(names.size());
    names.emplace_back(kind->name);
  }
  reject_name(field, name, names);
}

bool can_show(Metric metric, const Point& point) {
  return &measured_kind(metric) == &kind_of(Metric::time) || measure_of(metric, point, Duration{1});
}

std::optional<double> measure_of(Metric metric, const Point& point, Duration time) {
  return measured_kind(metric).value_at(point, time);
}

Axis axis_for(Metric metric) {
  const MetricKind& kind = measured_kind(metric);
  return {std::string(kind.title), kind.quantity, true};
}

}  // namespace syncscope
