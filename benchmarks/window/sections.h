#pragma once

#include "benchmarks/scorecard.h"
#include "core/model/format.h"
#include "ui/models/preferences.h"

namespace syncscope {

void score_editing(Scorecard& card);
void score_zooming(Scorecard& card);
void score_live_window(Scorecard& card, const Home& home);
/// Profiles a shell command on a GPU, and stops it once its steps have arrived for a while.
void score_live_profile(Scorecard& card, const Home& home, const std::string& command,
                        const std::string& launcher);
void score_opening(Scorecard& card);
/// With no recording, it makes one up.
void score_large_profile(Scorecard& card, const Home& home, std::string recording);

struct Cost {
  Duration time{};
  double bytes = 0;
};
/// Each step has a process of its own, since a process keeps its highest use of memory for good.
Cost cost_of(const std::function<void()>& step);

/// What `score_live_window` starts as a launcher: it writes 1,000 made-up points a second.
void stream_points();

inline void score_stall(Scorecard& card, const std::string& what, Duration longest) {
  constexpr Duration kLongestStall = std::chrono::milliseconds(50);
  card.add(what, "longest stall " + format_duration(longest), format_duration(kLongestStall),
           longest <= kLongestStall);
}

}  // namespace syncscope
