#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/recording.h"
#include "core/report/table.h"

namespace syncscope {

/// What must follow a headline about this point, if its work slows down under a lasting load.
std::string slowdown_sentence(const Run& run, const Point& point);
std::optional<KeyFigure> slowdown_figure(const Run& run, const Point& point);

/// A row for each soak that ran to its end. One that was only brief must have been throttled.
Table soak_table(const Run& run);

/// Time, SM clock and power against the seconds of load, for each workload's latest soak. None
/// unless the sustained timer was asked for or a soak slowed its work down.
std::vector<Chart> soak_charts(const Run& run);
/// The same for any soaks, which `names` name.
std::vector<Chart> soak_charts(const std::vector<const Soak*>& soaks,
                               const std::vector<std::string>& names);

/// "1,380 MHz", "1.12 J". Empty where the GPU has no such sensor.
Cell sensor_cell(std::optional<double> value, std::string_view unit);

}  // namespace syncscope
