#pragma once

#include <functional>
#include <memory>

#include "core/sources/check/user_workload.h"

namespace syncscope {

/// The same job, with its launches checked against a reference. `is_first_time` is asked once it
/// has been timed, and says whether the rest of the check is still to be made.
std::unique_ptr<Job> with_reference(std::unique_ptr<UserJob> job, Matchup matchup, const Site& site,
                                    std::function<bool()> is_first_time);

}  // namespace syncscope
