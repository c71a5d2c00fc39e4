#pragma once

#include <string>
#include <vector>

#include "core/analysis/comparison.h"

namespace syncscope {

/// As users ask for it: with a threshold in percent, and `pairs` of the form OLD=NEW. Throws an
/// InputError for those, and if the two have nothing in common, which must not pass.
Comparison compare_recordings(const Recording& before, const Recording& after, double percent,
                              const std::vector<std::string>& pairs, PassRules rules);

}  // namespace syncscope
