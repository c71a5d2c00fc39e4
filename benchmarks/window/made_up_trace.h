#pragma once

#include "core/trace/trace.h"

namespace syncscope {

/// A launch-bound loop whose steps have 1,000 launches of 60 kernels from 250 lines, a
/// synchronisation and some host work. Its times have noise. It is made a part at a time.
trace::Trace made_up_trace(std::size_t steps);

}  // namespace syncscope
