#pragma once

#include <string>

#include "core/model/finding.h"

namespace syncscope {

/// What tells a finding from others with its title, in a list: its source location, its subject
/// unless the title names that, and what fixing it could gain. "train.py:134 · up to 2 ms a step".
/// It may be empty.
std::string origin_of_finding(const Finding& finding);

}  // namespace syncscope
