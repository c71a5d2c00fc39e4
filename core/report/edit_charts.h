#pragma once

#include "core/report/chart_set.h"
#include "core/report/edit_verdict.h"

namespace syncscope {

/// The true time of the workload that a verdict is about, before and after the edit; and each
/// case's ratio, if there are several. `earlier` names the run before: "Save 2".
ChartSet edit_charts(const Run& before, const Run& after, const EditVerdict& verdict,
                     const std::string& earlier, const std::string& later);

}  // namespace syncscope
