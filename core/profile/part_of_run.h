#pragma once

#include "core/model/recording.h"

namespace syncscope::trace {

/// The profile of the steps, or of the time, that a plan asks for. Its timeline has only the blocks
/// that reach into that. Throws InputError.
Run part_of_run(const Run& run, const AuditPlan& part);

}  // namespace syncscope::trace
