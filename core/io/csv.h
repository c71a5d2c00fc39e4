#pragma once

#include <string>

#include "core/analysis/comparison.h"
#include "core/model/recording.h"

namespace syncscope {

/// One row for each point, as RFC 4180 has it.
std::string format_csv(const Recording& recording);

/// One row for each raw sample.
std::string format_samples_csv(const Recording& recording);

std::string format_csv(const Comparison& comparison);

/// Quoted where needed, and kept from being run as a formula by a leading apostrophe.
std::string csv_text(std::string_view text);

}  // namespace syncscope
