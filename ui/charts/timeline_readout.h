#pragma once

#include <string>

#include "core/report/scale.h"
#include "core/timeline/span_search.h"

namespace syncscope {

/// Its name, its length and its start, a line each, and for work how long it waited.
std::string describe_span(const trace::TimelineIndex& index, const trace::FoundSpan& span);
/// Its two accesses, and how they lay in time in this run.
std::string describe_race(const MissingEdge& race);
/// Its length, and for how much of it the device worked and the host was blocked.
std::string describe_range(const trace::TimelineIndex& index, Range range);

}  // namespace syncscope
