#pragma once

#include "core/profile/gain_meter.h"

namespace syncscope::trace {

/// What a scope's steps would gain without each thing that the host spends much of them on.
std::vector<Opportunity> host_opportunities(const TracePart& part, GainMeter& meter, Scope scope,
                                            double steps);

}  // namespace syncscope::trace
