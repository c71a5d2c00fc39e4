#pragma once

#include "benchmarks/scorecard.h"
#include "core/model/format.h"
#include "ui/models/preferences.h"

namespace syncscope {

void score_editing(Scorecard& card);
void score_zooming(Scorecard& card);
void score_live_window(Scorecard& card, const Home& home);
void score_opening(Scorecard& card);

/// What `score_live_window` starts as a launcher: it writes 1,000 made-up points a second.
void stream_points();

inline void score_stall(Scorecard& card, const std::string& what, Duration longest) {
  constexpr Duration kLongestStall = std::chrono::milliseconds(50);
  card.add(what, "longest stall " + format_duration(longest), format_duration(kLongestStall),
           longest <= kLongestStall);
}

}  // namespace syncscope
