#pragma once

#include <span>

#include "core/analysis/pairing.h"

namespace syncscope {

// Sentences on what, beside the code, differs between two runs that are compared.

std::vector<std::string> machine_changes(std::span<const Run> baseline,
                                         std::span<const Run> candidate);

/// Of launches, arguments and shapes: at most one of a kind for each workload.
std::vector<std::string> work_changes(const Pairing& pairing);

}  // namespace syncscope
