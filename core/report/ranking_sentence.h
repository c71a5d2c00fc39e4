#pragma once

#include "core/analysis/ranking.h"

namespace syncscope {

/// Who wins the featured group, by how much, and where others win. It needs two with a time.
std::string ranking_sentence(const Run& run, const Ranking& ranking);

/// "matrix side 512", "M×N×K = 64×32×8"; empty for a group with no axes.
std::string describe_problem(const Run& run, const Ranking& ranking, const ComparisonGroup& group);

/// "changes its inputs": why one that has a time cannot win.
std::string reason_against(const RankedCase& ranked);

/// "1.13×", with as many digits as tell it from 1.
std::string format_speedup(double ratio);

}  // namespace syncscope
