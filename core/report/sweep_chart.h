#pragma once

#include "core/analysis/curves.h"
#include "core/report/metrics.h"

namespace syncscope {

/// The chart of one workload: a series for each timer, the naive timer's gap shaded, and marks for
/// the knee, the cache step and the peak. A workload that has no such rate is charted by its time.
Chart sweep_chart(const Run& run, const CurveSet& set, Metric metric);

/// Lays another run's truest curve of the same workload over the chart of `set`, under `name`.
void overlay_curve(Chart& chart, const CurveSet& set, const CurveSet& other, Metric metric,
                   const std::string& name, Color color);

Axis x_axis_of(const CurveSet& set);

/// A timer's name in a legend. One whose times are not real says so.
std::string series_name(const TimerKind& timer);
/// The same, and among several curves, the one that stands for the true time says so.
std::string series_name(const CurveSet& set, const Curve& curve);
/// Empty for the interval around one curve.
std::string legend_name(const Band& band);

/// A reading of another run's set, at its x in this one. None where this has no such position.
std::optional<CurvePoint> placed_on(const CurveSet& set, const CurveSet& other, CurvePoint reading);

}  // namespace syncscope
