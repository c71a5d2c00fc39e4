#pragma once

#include "core/analysis/curves.h"

namespace syncscope {

enum class Metric { time, bandwidth, flop_rate, error };
template <>
inline constexpr std::array<std::string_view, 4> kNames<Metric>{"time", "bandwidth", "flops",
                                                                "error"};

/// The chart of one workload: a series for each timer, the naive timer's gap shaded, and marks for
/// the knee, the cache step and the peak. A workload that has no such rate is charted by its time.
Figure sweep_figure(const Run& run, const CurveSet& set, Metric metric);

/// Lays another run's truest curve of the same workload over the chart of `set`, under `name`.
void overlay_curve(Figure& figure, const CurveSet& set, const CurveSet& other, Metric metric,
                   const std::string& name, Ink ink);

std::string figure_id(const std::string& workload, const Parameters& parameters);

/// A timer's name in a legend. One whose readings are not real says so.
std::string series_name(const TimerKind& timer);

}  // namespace syncscope
