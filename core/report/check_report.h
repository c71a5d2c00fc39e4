#pragma once

#include <string>
#include <vector>

#include "core/analysis/ranking.h"
#include "core/report/table.h"

namespace syncscope {

/// Each candidate's error, and what was checked. No rows for a run that has no reference.
Table check_table(const Run& run);

/// What a verdict on this run's candidates lacks evidence for, a sentence each.
std::vector<std::string> unchecked_cautions(const Run& run, const Ranking& ranking);

}  // namespace syncscope
