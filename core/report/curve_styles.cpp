#include "core/report/curve_styles.h"

#include <algorithm>
#include <array>

namespace syncscope {
namespace {

/// For each curve, the number of its value among the different ones, in the order that they come.
template <class Part>
std::vector<std::size_t> numbered_by(const std::vector<Case>& curves, Part Case::*part) {
  std::vector<Part> seen;
  std::vector<std::size_t> numbers;
  for (const Case& curve : curves) {
    numbers.push_back(
        static_cast<std::size_t>(std::ranges::find(seen, curve.*part) - seen.begin()));
    if (numbers.back() == seen.size()) seen.push_back(curve.*part);
  }
  return numbers;
}

}  // namespace

std::vector<CurveStyle> grid_styles(const std::vector<Case>& curves) {
  constexpr std::array kStrokes{Stroke::solid, Stroke::dashed, Stroke::dotted};
  if (curves.empty()) return {};
  std::vector<std::size_t> colors = numbered_by(curves, &Case::workload);
  std::vector<std::size_t> strokes = numbered_by(curves, &Case::at);
  const auto count = [](const std::vector<std::size_t>& numbers) {
    return std::ranges::max(numbers) + 1;
  };
  if (std::max(count(colors), count(strokes)) == curves.size()) return {};
  if (count(strokes) > kStrokes.size()) std::swap(colors, strokes);
  if (count(strokes) > kStrokes.size()) return {};
  std::vector<CurveStyle> styles;
  styles.reserve(curves.size());
  for (std::size_t i = 0; i < curves.size(); ++i)
    styles.push_back({nth_color(colors[i]), kStrokes.at(strokes[i])});
  return styles;
}

}  // namespace syncscope
