#pragma once

#include <string>

#include "core/model/recording.h"

namespace syncscope {

/// The runs' timelines as Chrome trace JSON, which Perfetto opens. Throws InputError if there are
/// none.
std::string format_chrome_trace(const Recording& recording);

}  // namespace syncscope
