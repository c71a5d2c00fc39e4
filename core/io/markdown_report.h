#pragma once

#include <string>

#include "core/analysis/comparison.h"
#include "core/model/recording.h"

namespace syncscope {

// For a pull request. Names from users and files stay text in it.

std::string format_markdown(const Recording& recording);
std::string format_markdown(const Comparison& comparison);

}  // namespace syncscope
