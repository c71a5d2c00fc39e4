#pragma once

#include <set>

#include "core/model/space.h"
#include "core/model/workload_info.h"
#include "core/sources/cuda_file/launch_rule.h"

namespace syncscope {

/// What each axis that a kernel reads is to it. One that changes how much work there is makes a
/// shape; one that changes only its code or its launch is tuning.
AxisRoles roles_of(const LaunchRule::Reads& reads, const std::set<std::string>& compiled_in,
                   const Space& space);

/// Why the guesses in a launch cannot be trusted, whatever a trial shows. Empty with no such
/// reason.
std::string doubt_about(const KernelChoice& given, const AxisRoles& roles,
                        const std::set<std::string>& compiled_in, const Space& space);

}  // namespace syncscope
