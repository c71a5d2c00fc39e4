#pragma once

#include <cstdint>
#include <vector>

#include "core/model/chart.h"

namespace syncscope {

// Every heat map has the same scale, on which a few percent show, and so does 3× against 30×.

inline constexpr const char* kHeatKeyTitle = "Time ÷ the best";

/// A tile's heat, from 0 to 1.
double heat_of(double ratio_to_best);
/// A labelled sample of each colour of a map, or of every `stride`th.
std::vector<Tile> heat_key(const Chart& map, std::size_t stride = 1);
/// As 0xRRGGBB. The hotter it is, the more it stands out from the background.
std::uint32_t rgb_of_heat(double heat, bool on_dark = false);
/// Black or white, whichever can be read on that colour.
std::uint32_t rgb_of_text_on(std::uint32_t rgb);

}  // namespace syncscope
