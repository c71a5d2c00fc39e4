#pragma once

#include <string>

namespace syncscope {

/// The profiler or checker that started this process, by the variables that it sets. Empty for
/// none.
std::string attached_tool();

}  // namespace syncscope
