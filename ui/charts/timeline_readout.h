#pragma once

#include <string>

#include "ui/charts/timeline_lanes.h"

namespace syncscope {

/// Its name, its length and its start, a line each, and for work how long it waited.
std::string describe_span(const TimelineLanes& lanes, const Span& span);

/// Its length, and for how much of it the device worked and the host was blocked.
std::string describe_range(const TimelineLanes& lanes, Range range);

}  // namespace syncscope
