#pragma once

#include <optional>
#include <span>

#include "core/model/scalar.h"

namespace syncscope {

/// The floating-point type that some memory holds, where no declaration says. None unless its
/// values are plausible as one, so that integers and mixed data are compared exactly.
std::optional<Scalar> guess_real_type(std::span<const std::byte> sample);

}  // namespace syncscope
