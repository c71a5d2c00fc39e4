#include "core/report/sweep_chart.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/link_rules.h"
#include "core/analysis/sweep_shape.h"
#include "core/analysis/transfer_fit.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

Metric available_metric(const CurveSet& set, Metric wanted) {
  if (set.curves.empty()) return wanted;
  const Point& first = *set.curves.front().readings.front().point;
  const bool missing = !can_show(wanted, first) || wanted == Metric::speedup ||
                       (wanted == Metric::error && !set.truest());
  return missing ? Metric::time : wanted;
}

Axis value_axis(const Run& run, const CurveSet& set, Metric metric) {
  const bool host_memory = set.workload.is_bandwidth_test() && !run.start.device.is_gpu;
  const Curve* const truth = set.truest();
  if (metric == Metric::error)
    return {"Measured time ÷ " + (truth ? truth->timer.name : "true time"), Quantity::ratio, true};
  Axis axis = axis_for(metric);
  if (metric == Metric::bandwidth && host_memory) axis.title = "Host memory bandwidth";
  return axis;
}

/// The vertex of a reading, had its time been `time`.
std::optional<Vertex> vertex_of(const Curve* truth, const CurvePoint& reading, Duration time,
                                Metric metric) {
  const double x = reading.x;
  if (metric != Metric::error) {
    const std::optional<double> value = measure_of(metric, *reading.point, time);
    return value ? std::optional(Vertex{x, *value}) : std::nullopt;
  }
  const CurvePoint* const real = time > Duration::zero() ? truth->at(x) : nullptr;
  if (!real || real->time <= Duration::zero()) return std::nullopt;
  return Vertex{x, time / real->time};
}

void add_curve(Chart& chart, const CurveSet& set, const Curve& curve, Metric metric) {
  const Curve* const truth = set.truest();
  Series series{series_name(set, curve), curve.timer.color, curve.timer.stroke(), {}};
  Band confidence{.series = {series.name}, .color = series.color};
  for (const CurvePoint& reading : curve.readings) {
    const auto middle = vertex_of(truth, reading, reading.time, metric);
    if (!middle) continue;
    series.vertices.push_back(*middle);
    confidence.lower.push_back(
        vertex_of(truth, reading, reading.interval.low, metric).value_or(*middle));
    confidence.upper.push_back(
        vertex_of(truth, reading, reading.interval.high, metric).value_or(*middle));
  }
  chart.series.push_back(std::move(series));
  // The naive timer's colour already shades the gap.
  if (!curve.timer.apparent) chart.bands.push_back(std::move(confidence));
}

/// Shades where the naive timer reads less than the work takes.
void add_gap(Chart& chart, const CurveSet& set, Metric metric) {
  const Curve& naive = *set.apparent();
  const Curve& truth = *set.truest();
  Band gap{.series = {series_name(set, naive), series_name(set, truth)},
           .color = naive.timer.color};
  for (const CurvePoint& reading : naive.readings) {
    const CurvePoint* const real = truth.at(reading.x);
    if (!real) continue;
    const auto lower = vertex_of(&truth, reading, std::min(reading.time, real->time), metric);
    const auto upper = vertex_of(&truth, reading, real->time, metric);
    if (!lower || !upper) continue;
    gap.lower.push_back(*lower);
    gap.upper.push_back(*upper);
  }
  chart.bands.push_back(std::move(gap));
}

std::string peak_label(const std::string& name, double peak, Quantity quantity,
                       const SweepShape& shape) {
  std::string label = fmt::format("{} {}", name, format_quantity(quantity, peak));
  if (shape.rate && shape.peak && shape.rate_quantity == quantity) {
    label += fmt::format(" ({} reached)", format_share(*shape.rate / peak));
  }
  return label;
}

void add_peak(Chart& chart, const Run& run, const CurveSet& set, const SweepShape& shape) {
  const Quantity quantity = chart.y.quantity;
  const auto ceiling = bandwidth_ceiling(run, set.workload);
  if (quantity == Quantity::bandwidth && ceiling) {
    chart.marks.push_back(
        {.label = peak_label(ceiling->name, ceiling->rate, quantity, shape), .y = ceiling->rate});
  }
  const std::optional<double> fp32_peak = run.start.device.fp32_peak;
  if (quantity == Quantity::flop_rate && set.workload.limit == Limit::fp32 && fp32_peak) {
    chart.marks.push_back(
        {.label = peak_label("FP32 peak", *fp32_peak, quantity, shape), .y = fp32_peak});
  }
}

void add_transfer_marks(Chart& chart, const Run& run, const CurveSet& set, const Curve& truth) {
  if (const auto fit = fit_transfer(truth)) {
    chart.title += " · peak " + format_bandwidth(fit->best_rate);
    // The bars and the findings quote the largest size.
    const Point& last = *truth.readings.back().point;
    if (const double sustained = bandwidth_of(last).value_or(0); sustained < 0.95 * fit->best_rate)
      chart.title += fmt::format(" · {} at {}", format_bandwidth(sustained),
                                 format_size(set.workload, last.size()));
    if (fit->half_peak_size)
      chart.marks.push_back({.label = "half of peak", .x = fit->half_peak_size});
  }
  const Curve* const naive = set.apparent();
  if (!naive || chart.y.quantity != Quantity::bandwidth) return;
  const auto rate = [](const CurvePoint& reading) {
    return bandwidth_of(*reading.point).value_or(0);
  };
  const double real = std::max(rate(std::ranges::max(truth.readings, {}, rate)),
                               bandwidth_ceiling(run, set.workload).value_or(Ceiling{}).rate);
  // Drawn whole, it would flatten the real curve.
  chart.y.most = 1.5 * real;
  if (const double apparent = rate(naive->readings.back()); apparent > 4 * real)
    chart.marks.push_back({.label = "naive: an impossible " + format_bandwidth(apparent)});
}

void add_marks(Chart& chart, const Run& run, const CurveSet& set, const Curve& truth) {
  const SweepShape shape = shape_of(set, truth, run.start.device);
  add_peak(chart, run, set, shape);
  if (set.workload.is_bandwidth_test()) return add_transfer_marks(chart, run, set, truth);
  if (shape.knee) chart.marks.push_back({.label = "knee", .x = static_cast<double>(*shape.knee)});
  if (shape.cache_step) {
    chart.marks.push_back({.label = run.start.device.is_gpu ? "leaves L2" : "leaves the cache",
                           .x = static_cast<double>(shape.cache_step->size)});
  }
  if (chart.y.quantity == Quantity::time && shape.knee && shape.overhead) {
    chart.marks.push_back({.label = "launch overhead " + format_duration(*shape.overhead),
                           .y = shape.overhead->count()});
  }
  if (shape.rate) {
    chart.title += " · " + format_quantity(shape.rate_quantity, *shape.rate);
    if (shape.peak)
      chart.title += fmt::format(", {} of peak", format_share(*shape.rate / *shape.peak));
  }
}

}  // namespace

Axis x_axis_of(const CurveSet& set) {
  const XAxis& along = *set.along;
  const std::string title = along.title(set.workload);
  if (along.is_size()) return {capitalised(title), set.workload.size_quantity, true};
  Axis axis{title};
  if (along.is_numeric) {
    const auto is_count = [&](const Point* point) {
      return size_in(point->at, along.axes.front()) > 0;
    };
    axis.log = std::ranges::all_of(set.points, is_count);
    if (axis.log) axis.quantity = Quantity::count;
    return axis;
  }
  axis.names.resize(along.places.size());
  for (const auto& [values, place] : along.places) {
    for (const Value& value : values)
      axis.names[place] = join({axis.names[place], value.text()}, "×");
  }
  return axis;
}

std::string series_name(const TimerKind& timer) {
  return timer.apparent ? timer.title + " (apparent)" : timer.title;
}

std::string series_name(const CurveSet& set, const Curve& curve) {
  // Nothing says that one column of a user's table is truer than another.
  const bool is_true_time = &curve == set.truest() && set.curves.size() > 1 && curve.timer.make;
  return series_name(curve.timer) + (is_true_time ? " (true time)" : "");
}

std::string legend_name(const Band& band) {
  return band.series.size() > 1 ? "Missed by the naive timer" : "";
}

Chart sweep_chart(const Run& run, const CurveSet& set, Metric metric) {
  metric = available_metric(set, metric);
  Chart chart{.id = join({set.workload.name, format_coordinates(set.held)}, " "),
              .title = join({set.title(), set.workload.accounting, caveat_of(set.launch())}, " · "),
              .x = x_axis_of(set),
              .y = value_axis(run, set, metric)};

  const Curve* const truth = set.truest();
  if (truth && set.apparent()) add_gap(chart, set, metric);
  for (const Curve& curve : set.curves) add_curve(chart, set, curve, metric);
  if (truth) add_marks(chart, run, set, *truth);
  return chart;
}

void overlay_curve(Chart& chart, const CurveSet& set, const CurveSet& other, Metric metric,
                   const std::string& name, Color color) {
  metric = available_metric(set, metric);
  const Curve* const truth = set.truest();
  // Like with like, where both runs have the timer.
  const Curve* curve = truth ? other.by_timer(truth->timer.name) : nullptr;
  if (!curve) curve = other.truest();
  if (!curve) return;
  Series series{fmt::format("{} ({})", name, curve->timer.name), color, Stroke::dotted, {}};
  for (const CurvePoint& reading : curve->readings) {
    const std::optional<CurvePoint> placed = placed_on(set, other, reading);
    if (const auto vertex = placed ? vertex_of(truth, *placed, reading.time, metric) : std::nullopt)
      series.vertices.push_back(*vertex);
  }
  std::ranges::stable_sort(series.vertices, {}, &Vertex::x);
  chart.series.push_back(std::move(series));
}

std::optional<CurvePoint> placed_on(const CurveSet& set, const CurveSet& other,
                                    CurvePoint reading) {
  const XAxis& along = *set.along;
  if (along.is_numeric)
    return other.along->is_numeric && other.along->axes[0] == along.axes[0] ? std::optional(reading)
                                                                            : std::nullopt;
  if (!along.places.contains(along.values_in(reading.point->at))) return std::nullopt;
  reading.x = along.x_of(reading.point->at);
  return reading;
}

}  // namespace syncscope
