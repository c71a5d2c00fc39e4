#pragma once

#include "core/model/recording.h"

namespace syncscope {

// The runs that the window starts to add to another run.

Plan timeline_plan(const Run& run, const Point& point);
Plan explanation_plan(const Run& run, const Point& point);
bool is_explanation(const Run& run);

/// It runs a profile's program once more, only to save a launch of one of its kernels.
Plan capture_plan(const Run& run, const KernelTotals& kernel);
/// The same, to replay that kernel alone and to explain it.
Plan kernel_explanation_plan(const Run& run, const KernelTotals& kernel);

/// It measures the roofline's ceilings on a run's device.
Plan ceilings_plan(const Run& run);
bool has_ceilings_for(const Run& other, const Run& run);

}  // namespace syncscope
