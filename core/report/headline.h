#pragma once

#include <optional>
#include <string>

#include "core/analysis/curves.h"

namespace syncscope {

/// The one sentence that says, in numbers, what a run has shown so far. Empty before any time.
std::string headline(const Run& run, const std::vector<CurveSet>& sets);

}  // namespace syncscope
