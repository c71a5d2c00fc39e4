#include "core/report/heat_scale.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/model/format.h"

namespace syncscope {
namespace {

/// Multiples of the best time, which lie evenly along the colours.
constexpr std::array kHeatSteps{1.0, 1.1, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0, 30.0, 100.0};

double channel_of(std::uint32_t rgb, int shift) { return (rgb >> shift) & 0xFFU; }

}  // namespace

double heat_of(double ratio_to_best) {
  if (!(ratio_to_best > kHeatSteps.front())) return 0;
  if (ratio_to_best >= kHeatSteps.back()) return 1;
  const auto* const above = std::ranges::upper_bound(kHeatSteps, ratio_to_best);
  const double below = *std::prev(above);
  const double within = std::log(ratio_to_best / below) / std::log(*above / below);
  return (static_cast<double>(above - kHeatSteps.begin() - 1) + within) / (kHeatSteps.size() - 1);
}

std::vector<Tile> heat_key(const Chart& map, std::size_t stride) {
  std::vector<Tile> tiles;
  for (const bool is_tied : {false, true}) {
    const auto is_such = [&](const Tile& tile) { return tile.marked && tile.is_tied == is_tied; };
    if (std::ranges::any_of(map.tiles, is_such))
      tiles.push_back({.marked = true, .label = is_tied ? "tied" : "best", .is_tied = is_tied});
  }
  for (std::size_t step = 1; step < kHeatSteps.size(); step += stride)
    tiles.push_back({.heat = heat_of(kHeatSteps[step]), .label = format_ratio(kHeatSteps[step])});
  return tiles;
}

std::uint32_t rgb_of_heat(double heat, bool on_dark) {
  using Ramp = std::array<std::uint32_t, 6>;
  constexpr Ramp kOnLight{0xFFF7E3, 0xFDDC9A, 0xF8A757, 0xE2633A, 0xA82A4E, 0x4E1450};
  constexpr Ramp kOnDark{0x2B2633, 0x57294F, 0x96344F, 0xD65A3A, 0xF5A04C, 0xFDEBB5};
  const Ramp& ramp = on_dark ? kOnDark : kOnLight;
  const double along = std::clamp(heat, 0.0, 1.0) * static_cast<double>(ramp.size() - 1);
  const std::size_t first = std::min(static_cast<std::size_t>(along), ramp.size() - 2);
  std::uint32_t rgb = 0;
  for (const int shift : {16, 8, 0}) {
    const double level =
        std::lerp(channel_of(ramp[first], shift), channel_of(ramp[first + 1], shift),
                  along - static_cast<double>(first));
    rgb |= static_cast<std::uint32_t>(std::lround(level)) << shift;
  }
  return rgb;
}

std::uint32_t rgb_of_text_on(std::uint32_t rgb) {
  const double luma =
      0.299 * channel_of(rgb, 16) + 0.587 * channel_of(rgb, 8) + 0.114 * channel_of(rgb, 0);
  return luma > 128 ? 0x111827 : 0xFFFFFF;
}

}  // namespace syncscope
