#pragma once

#include "core/analysis/comparison.h"
#include "core/report/tables.h"

namespace syncscope {

Tone tone_of(Trend trend);

/// "2 slower and 26 the same, at a threshold of 5%."
std::string comparison_sentence(const Comparison& comparison);

/// A row for each point.
Table changes_table(const Comparison& comparison);
/// What changed within the steps of two profiles, the largest change first.
Table details_table(const Comparison& comparison);

/// Failed runs, warnings and missing points.
std::vector<std::string> comparison_alerts(const Comparison& comparison);

/// "The candidate does not pass: 2 points are slower."
std::string verdict_sentence(const Comparison& comparison);

}  // namespace syncscope
