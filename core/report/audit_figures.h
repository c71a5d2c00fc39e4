#pragma once

#include <vector>

#include "core/model/figure.h"
#include "core/model/recording.h"

namespace syncscope {

/// For an audit that sweeps its program: a chart of each timer against the true time, the wrong
/// ones first. None for a single run.
std::vector<Figure> audit_figures(const Run& run);

}  // namespace syncscope
