#pragma once

#include <span>

#include "core/model/units.h"

namespace syncscope {

/// The two-sided p of a Mann–Whitney U test, with ties allowed for. Correlated samples count for
/// what they are worth, which makes it larger than a textbook's.
double mann_whitney_p(std::span<const Duration> first, std::span<const Duration> second);

}  // namespace syncscope
