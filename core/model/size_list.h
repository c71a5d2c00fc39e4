#pragma once

#include <string_view>
#include <vector>

#include "core/model/units.h"

namespace syncscope {

inline constexpr std::size_t kMostSizes = 10'000;
/// Every size up to here is exact as a double, and so in charts and in JSON readers.
inline constexpr Size kLargestSize = Size{1} << 53;

/// One size: `1000`, `64K`, `1.5M`, `2^20`, `1e6`, `4MB`. Throws InputError.
Size parse_size(std::string_view text);

/// Sizes and ranges (`2:1M:x2`, `100:1000:+100`) between commas, sorted and without repeats.
/// Throws an InputError that starts with `field`.
std::vector<Size> parse_sizes(std::string_view text, std::string_view field = "sizes");

}  // namespace syncscope
