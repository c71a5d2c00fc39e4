#pragma once

#include <string>

#include "core/model/recording.h"

namespace syncscope {

/// The audits' findings as SARIF 2.1.0. A file under the current folder is named from there, which
/// is how a forge finds its line. Throws InputError if the recording has no audit.
std::string format_sarif(const Recording& recording);

}  // namespace syncscope
